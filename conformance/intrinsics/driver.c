// Calls each generated function on edge and random values, and prints a digest of what it gives and stores.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { ROUNDS = 96, SLOT = 64, SLOTS = 6, MEMORY = 2048 };

// A letter for the lanes of the result, and one for those of each operand: `b`, `h`, `w` and `l` for integers of 8 to 64 bits,
// `H`, `S` and `D` for floats, `?` for any integers, and `x` for small indices.
struct entry {
    const char *name, *lanes;
    int (*call)(unsigned char *out, unsigned char *in, unsigned char *memory);
};
extern const struct entry entries[];

static uint64_t state;

static uint64_t draw(void) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (state ^ state >> 29) * 0xbf58476d1ce4e5b9u >> 1 ^ state << 63;
}

static uint64_t integer(int bits) {
    uint64_t top = (uint64_t)1 << (bits - 1), power = (uint64_t)1 << draw() % bits;
    const uint64_t edges[] = {0, 1, -1, top, top - 1, top + 1, power, power - 1, -power, draw() % (bits + 3), -(draw() % (bits + 3))};
    return draw() % 2 ? draw() : edges[draw() % (sizeof edges / sizeof *edges)];
}

static int fraction_bits(int bits) { return bits == 16 ? 10 : bits == 32 ? 23 : 52; }

static uint64_t real(int bits) {
    int digits = fraction_bits(bits);
    uint64_t most = ((uint64_t)1 << (bits - 1 - digits)) - 1, bias = most / 2, all = ((uint64_t)1 << digits) - 1;
    const uint64_t exponents[] = {0, most, most - 1, bias - 1, bias, bias + 1, bias + draw() % 8, bias - draw() % 8,
                                  bias + bits - 2 + draw() % 3, bias + 30 + draw() % 3, draw() % most};
    const uint64_t fractions[] = {0, all, draw() % 8 << (digits - 3), draw() & all, draw() & all};
    uint64_t exponent = exponents[draw() % (sizeof exponents / sizeof *exponents)], fraction = fractions[draw() % 5];
    exponent = exponent > most ? most - 1 : exponent;
    // Which of two NaNs an operation passes on is free, so there is only one.
    if (exponent == most && fraction) return most << digits | (uint64_t)1 << (digits - 1);
    return (draw() & 1) << (bits - 1) | exponent << digits | fraction;
}

static int width(char lanes) {
    switch (lanes) {
    case 'b': return 8;
    case 'h': case 'H': return 16;
    case 'w': case 'S': return 32;
    case '?': return 8 << draw() % 4;
    default: return 64;
    }
}

static int is_float(char lanes) { return lanes == 'H' || lanes == 'S' || lanes == 'D'; }

static void fill(unsigned char *to, int size, char lanes) {
    int bits = width(lanes);
    for (int at = 0; at < size; at += bits / 8) {
        uint64_t lane = lanes == 'x' ? draw() % 64 : is_float(lanes) ? real(bits) : integer(bits);
        memcpy(to + at, &lane, bits / 8);
    }
}

// Any NaN stands for any other, but all ones are the truth of a compare.
static void unify_nans(unsigned char *lanes, int bits) {
    uint64_t ones = UINT64_MAX >> (64 - bits), infinity = ones >> 1 >> fraction_bits(bits) << fraction_bits(bits);
    for (int at = 0; at < SLOT; at += bits / 8) {
        uint64_t lane = 0;
        memcpy(&lane, lanes + at, bits / 8);
        if (lane != ones && (lane & ones >> 1) > infinity) lane = ones >> 1;
        memcpy(lanes + at, &lane, bits / 8);
    }
}

static uint64_t mix(uint64_t digest, const unsigned char *bytes, int size) {
    for (int at = 0; at < size; at += 8) {
        uint64_t word;
        memcpy(&word, bytes + at, 8);
        digest = (digest ^ word) * 0x9e3779b97f4a7c15u;
        digest ^= digest >> 32;
    }
    return digest;
}

int main(void) {
    static _Alignas(64) unsigned char out[SLOT], in[SLOTS * SLOT], memory[MEMORY];
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (const struct entry *entry = entries; entry->name; entry++) {
        uint64_t digest = 0;
        int was_called = 1;
        state = 1;
        fill(memory, MEMORY, '?');
        for (int round = 0; round < ROUNDS && was_called; round++) {
            for (int slot = 0; entry->lanes[slot + 1]; slot++) fill(in + slot * SLOT, SLOT, entry->lanes[slot + 1]);
            // Compares need equal lanes.
            if (round % 8 == 0 && entry->lanes[1] && entry->lanes[1] == entry->lanes[2]) memcpy(in + SLOT, in, round % 16 ? 8 : SLOT);
            fill(memory + MEMORY / 2, SLOT, '?');
            memset(out, 0, SLOT);
            was_called = entry->call(out, in, memory + MEMORY / 2);
            if (is_float(entry->lanes[0])) unify_nans(out, width(entry->lanes[0]));
            digest = mix(mix(digest, out, SLOT), memory + MEMORY / 2 - SLOT, 3 * SLOT);
        }
        if (was_called) printf("%s %016llx\n", entry->name, (unsigned long long)digest);
    }
    return 0;
}
