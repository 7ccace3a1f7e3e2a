/* SIMD128, with its constants of 16 operands and its shuffles of 18. */
// selects: ADD_I8x16 MUL_I32x4 GT_S_I16x8 MIN_S_I16x8 SHUFFLE CONST_V128_I8x16 REPLACE_LANE_I8x16 ADD_F64x2
// only as_words: ARGUMENT_v16i8 ARGUMENT_i32 RETURN

#include "lanes.h"

VECTOR(bytes, u8, 16);
VECTOR(halves, s16, 16);
VECTOR(words, u32, 16);
VECTOR(longs, u64, 16);
VECTOR(doubles, double, 16);

#define CASES(X) \
    X(as_words, words, bytes, (words)a) \
    X(sum, bytes, bytes, a + b) \
    X(product, words, words, a * b) \
    X(greater, halves, halves, a > b) \
    X(least, halves, halves, __builtin_elementwise_min(a, b)) \
    X(shifted, words, words, a >> n ^ b << 3) \
    X(difference, longs, longs, a - b) \
    X(zipped, words, words, __builtin_shufflevector(a, b, 0, 4, 1, 5)) \
    X(shuffled, bytes, bytes, __builtin_shufflevector(a, b, 3, 17, 0, 31, 9, 9, 22, 5, 14, 28, 1, 19, 7, 30, 12, 25)) \
    X(float_sum, longs, longs, (longs)((doubles)(a >> 2) + (doubles)(b >> 2))) \
    X(constant, bytes, bytes, a ^ (bytes){1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233, 121, 98, 219, 61}) \
    X(built, bytes, bytes, (bytes){n, 2, n + 1, n * n, 8, n, 21, ~n, 5, 89, n, 2, -n, 9, n, 61})
CASES(ON_LANES)

int main(void) {
    CASES(RUN_LANES)
    return 0;
}
