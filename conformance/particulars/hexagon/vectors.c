/* Short vectors, HVX vectors and pairs of those. */
// build: -mhvx -mhvx-length=128b
// selects: A2_vaddh V6_vaddb V6_vmpyih V6_vminw V6_vlsrw V6_vaddw_dv hvxwr vsub_lo vsub_hi
// only as_words: PS_jmpret
// only as_number: PS_jmpret

#include "lanes.h"

VECTOR(four_bytes, u8, 4);
VECTOR(four_halves, u16, 8);
VECTOR(bytes, u8, 128);
VECTOR(halves, u16, 128);
VECTOR(words, s32, 128);
VECTOR(unsigned_words, u32, 128);
VECTOR(pair, u32, 256);

#define CASES(X) \
    X(as_words, words, bytes, (words)a) \
    X(as_number, u64, four_halves, (u64)a) \
    X(lanes_in_word, four_bytes, four_bytes, a * b + (u8)n) \
    X(short_sum, four_halves, four_halves, a + b) \
    X(sum, bytes, bytes, a + b) \
    X(product, halves, halves, a * b) \
    X(least, words, words, __builtin_elementwise_min(a, b)) \
    X(shifted, unsigned_words, unsigned_words, a >> n) \
    X(pair_sum, pair, pair, (a + b) ^ a)
CASES(ON_LANES)

int main(void) {
    CASES(RUN_LANES)
    return 0;
}
