/* Shuffles of the kinds that vectorizers make, and scrambled ones, in each width of lane. */
#pragma once

#include "lanes.h"

/* Each gives the source of lane `i` of `n`. Lanes from `n` on are the second vector's. */
#define reversed(i, n) (n - 1 - (i))
#define swapped(i, n) ((i) ^ 1)
#define spread(i, n) (n / 2 + 1) % n
#define doubled(i, n) (i) / 2
#define rotated(i, n) ((i) + n - 1) % n
#define zipped(i, n) ((i) / 2 + (i) % 2 * n)
#define zipped_high(i, n) (zipped(i, n) + n / 2)
#define even(i, n) 2 * (i)
#define odd(i, n) (2 * (i) + 1)
#define thirds(i, n) (3 * (i) + 1) % (2 * n)
#define slid(i, n) ((i) + n - 1)
#define blended(i, n) ((i) + ((i) % 3 == 1) * n)
#define scrambled(i, n) ((i) * (i) * 7 + (i) * 4 + 3) % 37 % n
#define both_scrambled(i, n) ((i) * (i) * 5 + (i) * 11 + 2) % 67 % (2 * n)

#define LANES_2(f, n, i) f(i, n), f(i + 1, n)
#define LANES_4(f, n, i) LANES_2(f, n, i), LANES_2(f, n, i + 2)
#define LANES_8(f, n, i) LANES_4(f, n, i), LANES_4(f, n, i + 4)
#define LANES_16(f, n, i) LANES_8(f, n, i), LANES_8(f, n, i + 8)
#define LANES_32(f, n, i) LANES_16(f, n, i), LANES_16(f, n, i + 16)

#define SHUFFLE(X, f, V, n) \
    X(f##_##V, V, V, __builtin_shufflevector(a, b, LANES_##n(f, n, 0))) \
    X(f##_with_zeros_##V, V, V, __builtin_shufflevector(a, (V){}, LANES_##n(f, n, 0)))
#define SHUFFLES(X, V, n) \
    SHUFFLE(X, reversed, V, n) SHUFFLE(X, swapped, V, n) SHUFFLE(X, spread, V, n) SHUFFLE(X, doubled, V, n) \
    SHUFFLE(X, rotated, V, n) SHUFFLE(X, zipped, V, n) SHUFFLE(X, zipped_high, V, n) SHUFFLE(X, even, V, n) \
    SHUFFLE(X, odd, V, n) SHUFFLE(X, thirds, V, n) SHUFFLE(X, slid, V, n) SHUFFLE(X, blended, V, n) \
    SHUFFLE(X, scrambled, V, n) SHUFFLE(X, both_scrambled, V, n)

VECTOR(bytes, u8, SIZE);
VECTOR(halves, u16, SIZE);
VECTOR(words, u32, SIZE);
VECTOR(longs, u64, SIZE);

#if SIZE == 16
#define CASES(X) SHUFFLES(X, bytes, 16) SHUFFLES(X, halves, 8) SHUFFLES(X, words, 4) SHUFFLES(X, longs, 2)
#else
#define CASES(X) SHUFFLES(X, bytes, 32) SHUFFLES(X, halves, 16) SHUFFLES(X, words, 8) SHUFFLES(X, longs, 4)
#endif
CASES(ON_LANES)

int main(void) {
    CASES(RUN_LANES)
    return 0;
}
