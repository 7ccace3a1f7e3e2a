/* Hashes inputs of many lengths and alignments with each algorithm, at once and in pieces. */
#include <inttypes.h>
#include <stdio.h>

#define XXH_STATIC_LINKING_ONLY
#include "xxhash.h"

enum { SIZE = 4 << 20, SHORT = 1100 };
static unsigned char data[SIZE + 8];

typedef uint64_t Hash(const unsigned char *, size_t, uint64_t seed);

static uint64_t fold(XXH128_hash_t hash) { return hash.low64 + 3 * hash.high64; }

static uint64_t xxh32(const unsigned char *p, size_t n, uint64_t seed) { return XXH32(p, n, (uint32_t)seed); }
static uint64_t xxh64(const unsigned char *p, size_t n, uint64_t seed) { return XXH64(p, n, seed); }
static uint64_t xxh3(const unsigned char *p, size_t n, uint64_t seed) { return XXH3_64bits_withSeed(p, n, seed); }
static uint64_t xxh128(const unsigned char *p, size_t n, uint64_t seed) {
    return fold(XXH3_128bits_withSeed(p, n, seed));
}
static uint64_t xxh3_secret(const unsigned char *p, size_t n, uint64_t seed) {
    unsigned char secret[XXH3_SECRET_SIZE_MIN + 11];
    unsigned char bytes[sizeof seed];
    for (size_t i = 0; i < sizeof seed; i++) bytes[i] = seed >> 8 * i;
    XXH3_generateSecret(secret, sizeof secret, bytes, sizeof bytes);
    return XXH3_64bits_withSecret(p, n, secret, sizeof secret);
}

/* Pieces grow, so that they straddle the state's buffer in every way. */
#define STREAMED(name, State, reset, update, result) \
    static uint64_t name(const unsigned char *p, size_t n, uint64_t seed) { \
        State state = {0}; \
        reset(&state, seed); \
        for (size_t piece = 1; n; p += piece, n -= piece, piece += 13 + piece / 8) { \
            if (piece > n) piece = n; \
            update(&state, p, piece); \
        } \
        return result; \
    }
STREAMED(xxh32_streamed, XXH32_state_t, XXH32_reset, XXH32_update, XXH32_digest(&state))
STREAMED(xxh64_streamed, XXH64_state_t, XXH64_reset, XXH64_update, XXH64_digest(&state))
STREAMED(xxh3_streamed, XXH3_state_t, XXH3_64bits_reset_withSeed, XXH3_64bits_update, XXH3_64bits_digest(&state))
STREAMED(xxh128_streamed, XXH3_state_t, XXH3_128bits_reset_withSeed, XXH3_128bits_update,
         fold(XXH3_128bits_digest(&state)))

static void try(const char *name, Hash *hash) {
    uint64_t unseeded = 0, seeded = 1, large = 2;
    for (size_t n = 0; n < SHORT; n++) {
        unseeded = unseeded * 31 + hash(data + n % 8, n, 0);
        seeded = seeded * 31 + hash(data + n, n, seeded);
    }
    for (size_t n = SIZE; n > SHORT; n -= n / 4) large = large * 31 + hash(data + n % 8, n, large);
    printf("%-16s %016" PRIx64 " %016" PRIx64 " %016" PRIx64 "\n", name, unseeded, seeded, large);
}

int main(void) {
    uint32_t random = 1;
    for (size_t i = 0; i < sizeof data; i++) data[i] = (random = random * 1664525 + 1013904223) >> 24;
#define TRY(hash) try(#hash, hash)
    TRY(xxh32);
    TRY(xxh64);
    TRY(xxh3);
    TRY(xxh128);
    TRY(xxh3_secret);
    TRY(xxh32_streamed);
    TRY(xxh64_streamed);
    TRY(xxh3_streamed);
    TRY(xxh128_streamed);
    return 0;
}
