/* Altivec and VSX. */
// selects: VADDUBM VMULUWM VCMPGTSH VMINSH VSUBUDM VMRGLW VPERM XVADDDP LVX STVX
// only as_words: BLR8

#include "../basic_lanes.h"

VECTOR(doubles, double, 16);

#define CASES(X) \
    BASIC_CASES(X) \
    X(float_sum, longs, longs, (longs)((doubles)(a >> 2) + (doubles)(b >> 2)))
CASES(ON_LANES)

int main(void) {
    CASES(RUN_LANES)
    return 0;
}
