/* How the programs report: each case notes its results, and prints their digest after its name. */
#pragma once

int putchar(int);

typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned u32;
typedef int s32;
typedef unsigned long long u64;
typedef long long s64;
typedef unsigned _BitInt(128) u128;
typedef _BitInt(128) s128;
typedef __SIZE_TYPE__ size_t;
typedef __UINTPTR_TYPE__ uintptr_t;

#define NOINLINE __attribute__((noinline))
#define UNUSED __attribute__((unused))
#define HELPER static NOINLINE UNUSED
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* The value, hidden from the optimizer. */
#define OPAQUE(x) \
    ({ \
        volatile __auto_type hidden = (x); \
        hidden; \
    })

static u64 digest;

/* Its steps are few and simple, so that a fault shows in the case that has it, and not in all. */
HELPER void note(u64 value) {
    digest += value + 1;
    digest ^= digest << 13;
    digest ^= digest >> 7;
    digest ^= digest << 17;
}

HELPER void note_bytes(const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) note(((const u8 *)bytes)[i]);
}

HELPER void note_u128(u128 value) { note((u64)value), note((u64)(value >> 64)); }

/* Machines differ in the sign and payload of a NaN, so all count as one. */
HELPER void note_double(double value) {
    u64 bits = (union { double f; u64 i; }){value}.i;
    note(bits << 1 > 0xffe0000000000000 ? 0x7ff8000000000000 : bits);
}

HELPER void note_float(float value) {
    u32 bits = (union { float f; u32 i; }){value}.i;
    note(bits << 1 > 0xff000000 ? 0x7fc00000 : bits);
}

HELPER void report(const char *name) {
    while (*name) putchar(*name++);
    putchar(' ');
    /* The shifts also clear the digest for the next case. */
    for (int i = 0; i < 16; i++, digest <<= 4) putchar("0123456789abcdef"[digest >> 60]);
    putchar('\n');
}

enum { EDGES = 26 };

/* Bits 64 * limb and up of the i-th edge value of an integer type. Bits above the type are junk. */
HELPER u64 edge_limb(u32 i, u32 bits, u32 limb) {
    const u32 places[] = {0, 1, bits / 8, bits / 2 - 1, bits / 2, bits - 1};
    if (i > 18) {
        u64 random = (i + 32 * limb) * 0x9e3779b97f4a7c15;
        random ^= random >> 29;
        /* The last two are small, so that they make interesting divisors. */
        return i < 24 ? random : limb ? 0 : random >> (i == 24 ? 37 : 57);
    }
    u32 place = i == 18 ? bits - 1 : places[i % 6];
    u64 bit = place / 64 == limb ? 1ull << place % 64 : 0;
    u64 below = place / 64 < limb ? 0 : bit - 1;
    return i < 6 ? bit : i < 12 ? below : i < 18 ? ~below : bit | (limb == 0);
}

HELPER u64 edge(u32 i) { return edge_limb(i, 64, 0); }

/* Runs a statement for each pair of 64-bit edge values, `a` and `b`, and reports. */
#define FOR_PAIRS(name, ...) \
    do { \
        for (u32 pair = 0; pair < EDGES * EDGES; pair++) { \
            UNUSED u64 a = edge(pair / EDGES), b = edge(pair % EDGES); \
            __VA_ARGS__; \
        } \
        report(name); \
    } while (0)

/* Notes what a function of two integers returns for each pair. */
#define TRY(function) FOR_PAIRS(#function, note(function(a, b)))
