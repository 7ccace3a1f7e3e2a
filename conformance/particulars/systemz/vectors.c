/* The vector facility. */
// selects: VAB VMLF VCHH VMNH VSG VMRHF VPERM VFADB VL VST
// only as_words: Return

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
