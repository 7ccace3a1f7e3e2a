/* What every unit with vectors of 16 bytes does. */
#pragma once

#include "lanes.h"

VECTOR(bytes, u8, 16);
VECTOR(halves, s16, 16);
VECTOR(words, u32, 16);
VECTOR(longs, u64, 16);

#define BASIC_CASES(X) \
    X(as_words, words, bytes, (words)a) \
    X(sum, bytes, bytes, a + b) \
    X(product, words, words, a * b) \
    X(greater, halves, halves, a > b) \
    X(least, halves, halves, __builtin_elementwise_min(a, b)) \
    X(shifted, words, words, a >> n ^ b << 3) \
    X(difference, longs, longs, a - b) \
    X(zipped, words, words, __builtin_shufflevector(a, b, 0, 4, 1, 5)) \
    X(shuffled, bytes, bytes, __builtin_shufflevector(a, b, 3, 17, 0, 31, 9, 9, 22, 5, 14, 28, 1, 19, 7, 30, 12, 25))
