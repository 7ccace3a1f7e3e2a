/* Switches that become tables, trees or bit tests, and the lookup tables that replace some. */
// build:
// build pie: pie
// build shared: shared
#include "digest.h"

/* Each case has an effect of its own, so the switch stays a switch. */
static volatile u32 cell;
#define CASE(k) \
    case k: \
        cell ^= __COUNTER__; \
        return OPAQUE(__COUNTER__ + cell);
#define FOUR(k) CASE(k) CASE(k + 1) CASE(k + 2) CASE(k + 3)
#define TWELVE(k) FOUR(k) FOUR(k + 4) FOUR(k + 8)

#define S64_MIN (-0x7fffffffffffffff - 1)

/* The name, the type, the cases, and values to try around. */
#define SWITCHES(X) \
    X(single, u32, CASE(7), 0) \
    X(dense, u32, TWELVE(0), 0) \
    X(holes, u32, FOUR(3) CASE(9) FOUR(12) CASE(18), 0) \
    X(far_from_zero, u32, TWELVE(0x12345678), 0x12345678) \
    X(around_zero, s32, TWELVE(-6), 0) \
    X(top_of_unsigned, u32, TWELVE(0xfffffff4), 0) \
    X(across_the_sign, u32, TWELVE(0x7ffffffau), 0x80000000) \
    X(sparse, s32, CASE(-1000000) CASE(-4096) CASE(-1) CASE(17) CASE(4095) CASE(4097) CASE(0x7fffffff) CASE(-0x7fffffff - 1), \
      -1000000, -4096, 0, 4096, 0x80000000) \
    X(clusters, u32, TWELVE(10) CASE(500) TWELVE(1000) CASE(70000) FOUR(0xffff0000), 10, 500, 1000, 70000, 0xffff0000) \
    X(large, u32, TWELVE(0) TWELVE(12) TWELVE(24) TWELVE(40) TWELVE(60) TWELVE(72) TWELVE(90), 0, 40, 80, 120) \
    X(ranges, s32, CASE(-20 ... -11) CASE(0 ... 9) CASE(10 ... 15) CASE(100 ... 100000), 0, 100, 100000) \
    X(shared_targets, u32, case 0: case 9: case 32: case 47: CASE(63) case 1: case 13: case 31: CASE(62), 0, 32, 64) \
    X(dense_64, u64, TWELVE(0), 0, 0x100000000) \
    X(high_64, u64, TWELVE(0xfffffffa), 0, 0x100000000) \
    X(ends_64, s64, FOUR(S64_MIN) FOUR(0x7ffffffffffffffc) FOUR(-2), 0, 0x8000000000000000) \
    X(sparse_64, u64, CASE(1) CASE(0x100000001) CASE(0x123456789abcdef) CASE(0xffffffff) CASE(-5ull), \
      0, 0x100000000, 0x123456789abcdef) \
    X(bytes, u8, TWELVE(122) FOUR(252) FOUR(0), 0, 128, 384) \
    X(signed_bytes, s8, TWELVE(-128) FOUR(-2) FOUR(124), 0, 128) \
    X(halves, s16, TWELVE(-5) CASE(32767) CASE(-32768), 0, 0x8000, 0x10000) \
    X(bits_3, unsigned _BitInt(3), FOUR(0) CASE(5) CASE(7), 0) \
    X(bits_33, _BitInt(33), TWELVE(-6) CASE(0xffffffff), 0, 0x100000000, 0x200000000)

#define DEFINE(name, T, cases, ...) \
    NOINLINE u32 name(u64 x) { \
        switch ((T)x) { cases } \
        return 0; \
    }

SWITCHES(DEFINE)

NOINLINE u32 bits_128(u64 x) {
    switch ((u128)(x >> 4) << 64 | (x & 15)) {
        FOUR(0) FOUR(4) TWELVE(((u128)1 << 64)) CASE((u128)2 << 64 | 3)
    }
    return 0;
}

NOINLINE u32 no_default(u64 x) {
    switch (x % 12) {
        TWELVE(0)
    default: __builtin_unreachable();
    }
}

/* Several edges from one switch meet in one phi. */
NOINLINE u32 falling_through(u64 x) {
    u32 sum = 1;
    switch ((u32)x) {
    case 1: sum += cell++; /* fall through */
    case 2:
    case 5: sum *= 3 + cell++; /* fall through */
    case 3: sum ^= cell--; break;
    case 4:
    case 8:
    case 9: break;
    case 6: sum = cell++; break;
    default: sum = 99;
    }
    return sum;
}

NOINLINE u32 in_a_loop(u64 x) {
    u32 sum = 0;
    for (u32 state = x % 7, steps = 0; steps < 20; steps++) switch (state) {
        case 0: state = 3, sum += cell++; continue;
        case 1: state = sum % 7; continue;
        case 2: state = 2, sum ^= steps; continue;
        case 3: state = 1, sum *= 5; continue;
        case 4: state = 0, cell = sum; continue;
        case 5: return sum;
        default: state = 4;
        }
    return sum;
}

/* In position-independent code, this reads a table of offsets with llvm.load.relative. */
NOINLINE const char *number_name(u32 x) {
    switch (x) {
    case 0: return "zero";
    case 1: return "one";
    case 2: return "two";
    case 3: return "three";
    case 4: return "four";
    default: return "many";
    }
}

NOINLINE u32 lookup_of_strings(u64 x) { return (u32)number_name((u32)x)[0] << 8 | number_name((u32)x)[2]; }

NOINLINE u32 lookup_of_numbers(u64 x) {
    switch ((s8)x) {
    case -2: return 40;
    case -1: return 7000;
    case 0: return 3;
    case 2: return 900000;
    case 3: return 12;
    default: return 5;
    }
}

NOINLINE void run(const char *name, u32 (*function)(u64), const u64 *centres, size_t count) {
    cell = 0;
    for (size_t i = 0; i < count; i++)
        for (u64 offset = 0; offset < 50; offset++) note(function(centres[i] + offset - 25));
    for (u32 i = 0; i < EDGES; i++) note(function(edge(i)));
    report(name);
}

#define AROUND(name, ...) run(#name, name, (const u64[]){__VA_ARGS__}, COUNT(((const u64[]){__VA_ARGS__})));
#define RUN(name, T, cases, ...) AROUND(name, __VA_ARGS__)

int main(void) {
    SWITCHES(RUN)
    AROUND(bits_128, 0, 32)
    AROUND(no_default, 0)
    AROUND(falling_through, 0)
    AROUND(in_a_loop, 0)
    AROUND(lookup_of_strings, 0)
    AROUND(lookup_of_numbers, 0)
    return 0;
}
