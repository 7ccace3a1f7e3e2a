/* Loops that clang's vectorizers take. */

#include "digest.h"

enum { LENGTH = 75 };

#define ARRAYS(T) static T a_##T[4 * LENGTH], b_##T[4 * LENGTH], out_##T[4 * LENGTH];
#define TYPES(X) X(u8) X(s8) X(u16) X(s16) X(u32) X(s32) X(u64) X(s64) X(float) X(double)
TYPES(ARRAYS)
static const u8 *pointers[LENGTH];

#define LOOP(name, T, U, ...) \
    HELPER u64 name##_##T##_##U(UNUSED U *restrict out, UNUSED const T *a, UNUSED const T *b, u32 n) { \
        U all = (U)1; \
        for (size_t i = 0; i < n; i++) __VA_ARGS__; \
        return (u64)(s64)all; \
    }

#define INTEGER_LOOPS(X, T, U) \
    X(convert, T, U, out[i] = (U)a[i]) \
    X(product, T, U, out[i] = (U)((u64)a[i] * (u64)b[i] + (u64)out[i])) \
    X(average, T, U, out[i] = (U)(((u64)a[i] + (u64)b[i] + 1) >> 1)) \
    X(choose, T, U, out[i] = a[i] > b[i] && a[i] != 3 ? out[i] : (U)i) \
    X(sum, T, U, all = (U)((u64)all + (u64)a[i] * (u64)b[i])) \
    X(count, T, U, all += a[i] < b[i]) \
    X(greatest, T, U, all = (U)a[i] > all ? (U)a[i] : all) \
    X(any, T, U, all = a[i] == 7 ? 9 : all) \
    X(last, T, U, all = a[i] > b[i] ? (U)i : all) \
    X(pairs, T, U, (out[2 * i] = (U)a[2 * i + 1], out[2 * i + 1] = (U)(a[2 * i] ^ b[i]))) \
    X(triples, T, U, out[i] = (U)(a[3 * i] ^ a[3 * i + 1] >> 1 ^ a[3 * i + 2] >> 2)) \
    X(spread, T, U, (out[4 * i] = (U)a[i], out[4 * i + 1] = (U)b[i], out[4 * i + 2] = 5, out[4 * i + 3] = (U)~a[i])) \
    X(backwards, T, U, out[n - i] = (U)(a[i] / 3)) \
    X(differences, T, U, out[i] = (U)(a[i + 1] > a[i] ? (u64)a[i + 1] - (u64)a[i] : (u64)a[i] - (u64)a[i + 1]))

#define FLOAT_LOOPS(X, T, U) \
    X(convert, T, U, out[i] = (U)a[i]) \
    X(choose, T, U, out[i] = a[i] < b[i] ? (U)a[i] : (U)(b[i] / 2)) \
    X(ordered_sum, T, U, all += (U)(a[i] / 64))

#define LOOPS(X) \
    INTEGER_LOOPS(X, u8, u8) INTEGER_LOOPS(X, s8, s32) INTEGER_LOOPS(X, u8, u64) INTEGER_LOOPS(X, s16, s16) \
    INTEGER_LOOPS(X, u16, u32) INTEGER_LOOPS(X, u32, u8) INTEGER_LOOPS(X, s32, s64) INTEGER_LOOPS(X, u32, u32) \
    INTEGER_LOOPS(X, u64, u16) INTEGER_LOOPS(X, s64, s64) \
    FLOAT_LOOPS(X, float, float) FLOAT_LOOPS(X, float, double) FLOAT_LOOPS(X, double, float) \
    FLOAT_LOOPS(X, double, s32) FLOAT_LOOPS(X, float, s64) FLOAT_LOOPS(X, float, s16) \
    FLOAT_LOOPS(X, u8, float) FLOAT_LOOPS(X, s32, double) \
    X(addresses, u8, u8, pointers[i] = a + 3 * i)
LOOPS(LOOP)

HELPER size_t find(u8 wanted) {
    for (size_t i = 0; i < 4 * LENGTH; i++)
        if (a_u8[i] == wanted) return i;
    return 999;
}

#define IS_FLOAT(T) ((T)0.5 != 0)
#define FILL(T) \
    for (u32 i = 0; i < 4 * LENGTH; i++) { \
        u32 bits = IS_FLOAT(T) ? 16 : 8 * sizeof(T); \
        u64 x = edge_limb(i % EDGES, bits, 0), y = edge_limb(i * 7 / 3 % EDGES, bits, 0); \
        a_##T[i] = IS_FLOAT(T) ? (T)(s16)x / 4 : (T)x, b_##T[i] = IS_FLOAT(T) ? (T)(s16)y / 8 : (T)y; \
    }
#define RUN(name, T, U, ...) \
    for (u32 n = 6; n < LENGTH; n += 67) note(name##_##T##_##U(out_##U, a_##T, b_##T, n)); \
    note_all_##U(), report(#name "_" #T "_" #U);
#define NOTE_ALL(T) \
    HELPER void note_all_##T(void) { \
        for (u32 i = 0; i < 4 * LENGTH; i++) IS_FLOAT(T) ? note_double((double)out_##T[i]) : note((u64)out_##T[i]); \
    }
TYPES(NOTE_ALL)

int main(void) {
    TYPES(FILL)
    LOOPS(RUN)
    for (u32 i = 0; i < LENGTH - 2; i++) note(*pointers[i]), note(find((u8)edge(i % EDGES)));
    report("pointers");
}
