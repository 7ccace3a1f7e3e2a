/* NEON, whose registers are pairs of double and quadruples of single ones. */
// selects: VADDv16i8 VMULv4i32 VCGTsv8i16 VMINsv8i16 VZIPq32 VTBL4Pseudo ssub_1 dsub_1
// only as_words: BX_RET
// only high_half: BX_RET

#include "../basic_lanes.h"

VECTOR(floats, float, 16);
VECTOR(two_words, u32, 8);

#define CASES(X) \
    BASIC_CASES(X) \
    X(high_half, two_words, words, __builtin_shufflevector(a, a, 2, 3)) \
    X(float_lanes, floats, floats, (floats){-a[3], -b[0], a[1], __builtin_fabsf(b[2])})
CASES(ON_LANES)

int main(void) {
    CASES(RUN_LANES)
    return 0;
}
