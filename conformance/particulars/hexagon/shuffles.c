/* HVX shuffles, comparisons, conversions and masks, and comparisons of short vectors. */
// build: -mhvx -mhvx-length=128b
// selects: V6_vdealb V6_vshuffvdd V6_vpackoh V6_valignbi V6_vdelta V6_vrdelta V6_vgtb V6_veqh V6_vunpackb V6_vS32b_qpred_ai V6_vL32b_ai A4_vcmpbgt

#include "lanes.h"

VECTOR(eight_bytes, s8, 8);
VECTOR(bytes, s8, 128);
VECTOR(unsigned_bytes, u8, 128);
VECTOR(halves, s16, 128);
VECTOR(words, s32, 128);
VECTOR(half_pair, s16, 256);
VECTOR(word_pair, u32, 256);

#define EIGHT(F, i) F(i), F(i + 1), F(i + 2), F(i + 3), F(i + 4), F(i + 5), F(i + 6), F(i + 7)
#define LANES32(F, i) EIGHT(F, i), EIGHT(F, i + 8), EIGHT(F, i + 16), EIGHT(F, i + 24)
#define LANES64(F, i) LANES32(F, i), LANES32(F, i + 32)
#define LANES128(F, i) LANES64(F, i), LANES64(F, i + 64)
#define SHUFFLE(LANES, F) __builtin_shufflevector(a, b, LANES(F, 0))

#define DEALT(i) (i) % 64 * 2 + (i) / 64
#define ZIPPED(i) (i) / 2 + (i) % 2 * 64
#define ODD(i) (i) * 2 + 1
#define SLID(i) (i) + 5
#define REVERSED(i) 31 - (i)
#define SCATTERED(i) ((i) * (i) * 7 + (i) * 3) % 256

typedef _Bool truths __attribute__((ext_vector_type(128)));
typedef s8 plain_bytes __attribute__((ext_vector_type(128)));

static inline bytes masked_copy(bytes a, bytes b, int n) {
    static s8 area[384];
    truths wanted = __builtin_convertvector(a > b, truths);
    __builtin_masked_store(wanted, (plain_bytes)a, area + n * 31);
    return (bytes)__builtin_masked_load(wanted, area + n * 29, (plain_bytes)b);
}

#define CASES(X) \
    X(dealt, bytes, bytes, SHUFFLE(LANES128, DEALT)) \
    X(dealt_pair, half_pair, half_pair, SHUFFLE(LANES128, DEALT)) \
    X(zipped, half_pair, halves, SHUFFLE(LANES128, ZIPPED)) \
    X(odd, halves, halves, SHUFFLE(LANES64, ODD)) \
    X(slid, bytes, bytes, SHUFFLE(LANES128, SLID)) \
    X(reversed, words, words, SHUFFLE(LANES32, REVERSED)) \
    X(scattered, bytes, bytes, SHUFFLE(LANES128, SCATTERED)) \
    X(greater, bytes, bytes, a > b) \
    X(at_most, bytes, unsigned_bytes, a <= b) \
    X(equal_pairs, half_pair, half_pair, a == b) \
    X(short_greater, eight_bytes, eight_bytes, a > b) \
    X(widened, half_pair, bytes, __builtin_convertvector(a, half_pair)) \
    X(narrowed, halves, word_pair, __builtin_convertvector(a + b, halves)) \
    X(masked, bytes, bytes, masked_copy(a, b, n)) \
    X(product, words, words, a * b)
CASES(ON_LANES)

int main(void) {
    CASES(RUN_LANES)
    return 0;
}
