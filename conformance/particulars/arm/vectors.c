/* NEON, whose registers are pairs of double and quadruples of single ones. */
// selects: VADDv16i8 VMULv4i32 VCGTsv8i16 VMINsv8i16 VZIPq32 VTBL4Pseudo ssub_1 dsub_1
// only as_words: BX_RET
// only high_half: BX_RET

#include "lanes.h"

VECTOR(bytes, u8, 16);
VECTOR(halves, s16, 16);
VECTOR(words, u32, 16);
VECTOR(longs, u64, 16);
VECTOR(floats, float, 16);
VECTOR(two_words, u32, 8);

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
    X(high_half, two_words, words, __builtin_shufflevector(a, a, 2, 3)) \
    X(float_lanes, floats, floats, (floats){-a[3], -b[0], a[1], __builtin_fabsf(b[2])})
CASES(ON_LANES)

int main(void) {
    CASES(RUN_LANES)
    return 0;
}
