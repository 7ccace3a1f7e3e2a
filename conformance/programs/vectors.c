/* Vector types of each size, with each operator, and through calls to and from clang's code. */
// build: peer
// build wide: peer -DWIDE -Wno-psabi
// build narrow: peer -DNARROW

#include "values.h"

#if defined WIDE
#define SHAPES(X) X(u8, s8, 32) X(u16, s16, 16) X(u32, s32, 16) X(u64, s64, 4)
#define FLOAT_SHAPES(X) X(float, s32, 8) X(double, s64, 4)
#elif defined NARROW
#define SHAPES(X) X(u8, s8, 4) X(u8, s8, 8) X(u16, s16, 2) X(u16, s16, 4) X(u32, s32, 2)
#define FLOAT_SHAPES(X) X(float, s32, 2)
#else
#define SHAPES(X) X(u8, s8, 16) X(u16, s16, 8) X(u32, s32, 4) X(u64, s64, 2)
#define FLOAT_SHAPES(X) X(float, s32, 4) X(double, s64, 2)
#endif

#define VECTOR(T, N) T __attribute__((vector_size(N * sizeof(T))))
#define FILLED(T, N, lane) \
    ({ \
        VECTOR(T, N) filled; \
        for (u32 i = 0; i < N; i++) filled[i] = (T)(lane); \
        filled; \
    })

/* These machines pass only the vectors that fit in one register. */
#if defined __hexagon__ || defined __sparc__
#define CALLS(...)
#else
#define CALLS(...) __VA_ARGS__
#endif

/* Nine arguments, so that the last is on the stack. */
#define PASSED(T, S, N) \
    VECTOR(T, N) OURS(pass_##T##_##N)(VECTOR(T, N), u32, VECTOR(T, N), double, VECTOR(T, N), VECTOR(T, N), \
                                      VECTOR(T, N), VECTOR(T, N), VECTOR(T, N), VECTOR(T, N)); \
    __typeof(OURS(pass_##T##_##N)) THEIRS(pass_##T##_##N); \
    VECTOR(T, N) OURS(pass_##T##_##N)(VECTOR(T, N) a, u32 depth, VECTOR(T, N) b, double half, VECTOR(T, N) c, \
                                      VECTOR(T, N) d, VECTOR(T, N) e, VECTOR(T, N) f, VECTOR(T, N) g, \
                                      VECTOR(T, N) h) { \
        return depth ? a + THEIRS(pass_##T##_##N)(h, depth - (u32)(2 * half), a, half, b, c, d, e, f, g - b) : h - a; \
    }
CALLS(SHAPES(PASSED) FLOAT_SHAPES(PASSED))

/* Three lanes pass in yet other ways. */
#define TRIPLE(T) \
    typedef T __attribute__((ext_vector_type(3))) three_##T; \
    three_##T THEIRS(turn_##T)(three_##T, u32); \
    three_##T OURS(turn_##T)(three_##T x, u32 depth) { return depth ? THEIRS(turn_##T)(x.yzx + 1, depth - 1).xzy - x : x; }
#define TRIPLES(X) X(u8) X(u16) X(u32) X(float)
CALLS(TRIPLES(TRIPLE))

#ifndef PEER

#define CASE(T, S, N, name, fill, noted, ...) \
    do { \
        typedef VECTOR(T, N) V; \
        UNUSED typedef VECTOR(S, N) SV; \
        for (u32 round = 0; round < 20; round++) { \
            UNUSED u32 at = OPAQUE(round % N), bits = 8 * sizeof(T); \
            V a = OPAQUE(FILLED(T, N, fill(round + i, T))); \
            UNUSED V b = OPAQUE(FILLED(T, N, fill(3 * round + 5 * i, T))); \
            V result = (V)(__VA_ARGS__); \
            for (u32 i = 0; i < N; i++) noted(result[i]); \
        } \
        report(#name "_" #T "x" #N); \
    } while (0);
#define INTEGER(i, T) edge_limb((i) % EDGES, 8 * sizeof(T), 0)
#define FRACTION(i, T) ((T)(s16)edge_limb((i) % EDGES, 16, 0) / 4)

#define INTEGERS(T, S, N) \
    HELPER void test_##T##_##N(void) { \
        CASE(T, S, N, arithmetic, INTEGER, note, a * b + (a - b) * 3 - (a ^ 0x55)) \
        CASE(T, S, N, logic, INTEGER, note, (a & ~b) ^ (~a | b >> 3) ^ -a) \
        CASE(T, S, N, shifts, INTEGER, note, (a << b % (T)bits) + (a >> b % (T)bits) + (V)((SV)a >> (SV)(b % (T)bits))) \
        CASE(T, S, N, rotate, INTEGER, note, a << 3 | a >> (T)(8 * sizeof(T) - 3)) \
        CASE(T, S, N, divide, INTEGER, note, a / (b | 1) + a % 7 + (V)((SV)a / 5)) \
        CASE(T, S, N, compare, INTEGER, note, (a < b) + 2 * (a == b) + 4 * ((SV)a >= (SV)b) + 8 * ((a & b) != 0)) \
        CASE(T, S, N, extremes, INTEGER, note, __builtin_elementwise_max(a, b) ^ (V)__builtin_elementwise_min((SV)a, (SV)b)) \
        CASE(T, S, N, saturate, INTEGER, note, __builtin_elementwise_add_sat(a, b) ^ (V)__builtin_elementwise_sub_sat((SV)a, (SV)b)) \
        CASE(T, S, N, bits, INTEGER, note, __builtin_elementwise_popcount(a) + __builtin_elementwise_bitreverse(b)) \
        CASE(T, S, N, reduce, INTEGER, note, b + __builtin_reduce_add(a) + __builtin_reduce_max(a) + __builtin_reduce_xor(b) + (T)__builtin_reduce_min((SV)a)) \
        CASE(T, S, N, index, INTEGER, note, (a[at] = b[N - 1 - at], a[N - 1] += b[0], a)) \
        CASE(T, S, N, reverse, INTEGER, note, FILLED(T, N, i & 1 ? a[N - 1 - i] : b[i / 2])) \
        CASE(T, S, N, widen, INTEGER, note, __builtin_convertvector(__builtin_convertvector((SV)a, VECTOR(s64, N)) >> 5, V)) \
        CASE(T, S, N, narrow, INTEGER, note, __builtin_convertvector(__builtin_convertvector(a, VECTOR(u8, N)) + 9, V)) \
        CASE(T, S, N, to_float, INTEGER, note, __builtin_convertvector(__builtin_convertvector(a, VECTOR(float, N)) / 4, V)) \
        CALLS(CASE(T, S, N, calls, INTEGER, note, OURS(pass_##T##_##N)(a, 5, b, 0.5, a * b, -a, ~b, a ^ b, a + 1, b + 2))) \
    }
SHAPES(INTEGERS)

#define FLOATS(T, S, N) \
    HELPER void test_##T##_##N(void) { \
        CASE(T, S, N, arithmetic, FRACTION, note_double, a * b + (a - b) / b - -a * (T)2.5) \
        CASE(T, S, N, functions, FRACTION, note_double, __builtin_elementwise_sqrt(__builtin_elementwise_abs(a)) + __builtin_elementwise_copysign(a, b)) \
        CASE(T, S, N, compare, FRACTION, note_double, __builtin_convertvector((a / b < b) + 2 * (a / b != a) + 4 * ~(a / b >= 1), V)) \
        CASE(T, S, N, to_integer, FRACTION, note_double, __builtin_convertvector(__builtin_convertvector(a, VECTOR(s16, N)), V)) \
        CASE(T, S, N, resize, FRACTION, note_double, __builtin_convertvector(__builtin_convertvector(__builtin_convertvector(a / 3, VECTOR(float, N)), VECTOR(double, N)) / 7, V)) \
        CASE(T, S, N, index, FRACTION, note_double, (a[at] = b[N - 1 - at], a[0] += b[1], a + b[1])) \
        CALLS(CASE(T, S, N, calls, FRACTION, note_double, OURS(pass_##T##_##N)(a, 5, b, 0.5, a * b, -a, b * 2, a - b, a + 1, b + 2))) \
    }
FLOAT_SHAPES(FLOATS)

#define RUN(T, S, N) test_##T##_##N();
#define TURN(T) \
    three_##T turned_##T = OURS(turn_##T)((three_##T){OPAQUE(3), 50, 90}, 3); \
    note((u64)(s64)turned_##T.x), note((u64)(s64)turned_##T.y), note((u64)(s64)turned_##T.z), report("three_" #T);
int main(void) {
    CALLS(TRIPLES(TURN))
    SHAPES(RUN)
    FLOAT_SHAPES(RUN)
}

#endif
