/* SIMD128, with its constants of 16 operands and its shuffles of 18. */
// selects: ADD_I8x16 MUL_I32x4 GT_S_I16x8 MIN_S_I16x8 SHUFFLE CONST_V128_I8x16 REPLACE_LANE_I8x16 ADD_F64x2
// only as_words: ARGUMENT_v16i8 ARGUMENT_i32 RETURN

#include "../basic_lanes.h"

VECTOR(doubles, double, 16);

#define CASES(X) \
    BASIC_CASES(X) \
    X(float_sum, longs, longs, (longs)((doubles)(a >> 2) + (doubles)(b >> 2))) \
    X(constant, bytes, bytes, a ^ (bytes){1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233, 121, 98, 219, 61}) \
    X(built, bytes, bytes, (bytes){n, 2, n + 1, n * n, 8, n, 21, ~n, 5, 89, n, 2, -n, 9, n, 61})
CASES(ON_LANES)

int main(void) {
    CASES(RUN_LANES)
    return 0;
}
