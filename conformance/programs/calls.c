/* Arguments and results of every kind, to and from code that clang compiled. */
// build: peer
#include "values.h"

#define SEVEN(T) T p0, T p1, T p2, T p3, T p4, T p5, T p6
#define SEVEN_OF(T) make_##T(x), 1, 2, 3, 4, 5, make_##T(~x)
#define HASH_SEVEN(T) (hash_##T(p0) + hash_##T(p1 + p2 + p3 + p4 + p5) + 3 * hash_##T(p6))

/* `crowded` has one register of each kind left for `a`. `spilled` has none, and puts bytes between. */
#define DEFINE(T) \
    T THEIRS(alone_##T)(T), THEIRS(after_one_##T)(u8, T, float); \
    u64 THEIRS(crowded_##T)(SEVEN(u64), T, u32, T), THEIRS(crowded_floats_##T)(SEVEN(double), T, float, T); \
    u64 THEIRS(spilled_##T)(SEVEN(u64), u64, four_doubles, four_doubles, s8, T, u8, T, s16); \
    T OURS(alone_##T)(T a) { return make_##T(hash_##T(a) + 1); } \
    T OURS(after_one_##T)(u8 a, T b, float c) { return make_##T(mix(a, hash_##T(b)) + hash_float(c)); } \
    u64 OURS(crowded_##T)(SEVEN(u64), T a, u32 b, T c) { \
        return mix(mix(mix(HASH_SEVEN(u64), hash_##T(a)), b), hash_##T(c)); \
    } \
    u64 OURS(crowded_floats_##T)(SEVEN(double), T a, float b, T c) { \
        return mix(mix(mix(HASH_SEVEN(double), hash_##T(a)), hash_float(b)), hash_##T(c)); \
    } \
    u64 OURS(spilled_##T)(SEVEN(u64), u64 p7, four_doubles f, four_doubles g, s8 a, T b, u8 c, T d, s16 e) { \
        u64 front = HASH_SEVEN(u64) + p7 + mix(hash_four_doubles(f), hash_four_doubles(g)); \
        return mix(mix(mix(mix(mix(front, (u64)a), hash_##T(b)), c), hash_##T(d)), (u64)e); \
    } \
    u64 THEIRS(call_##T)(u64, u64); \
    u64 OURS(call_##T)(u64 x, u64 y) { \
        T a = make_##T(x), b = make_##T(y); \
        four_doubles f = make_four_doubles(x), g = make_four_doubles(y); \
        u64 hash = hash_##T(THEIRS(alone_##T)(a)); \
        hash = mix(hash, hash_##T(OPAQUE(&THEIRS(after_one_##T))((u8)y, a, make_float(y)))); \
        hash = mix(hash, THEIRS(crowded_##T)(SEVEN_OF(u64), a, (u32)y, b)); \
        hash = mix(hash, THEIRS(crowded_floats_##T)(SEVEN_OF(double), b, make_float(y), a)); \
        return mix(hash, THEIRS(spilled_##T)(SEVEN_OF(u64), y, f, g, (s8)x, a, (u8)y, b, (s16)y)); \
    }

TYPES(DEFINE)

#ifndef PEER
/* The optimizer gives a static function a calling convention of its own. */
static NOINLINE five_longs internal(SEVEN(u64), u64 p7, s8 a, quad b, float c, u16 d) {
    return make_five_longs(mix(mix(HASH_SEVEN(u64) + p7, (u64)a), hash_quad(b)) + hash_float(c) + d);
}

NOINLINE u64 call_internal(u64 x, u64 y) {
    return hash_five_longs(internal(x, y, x + 1, y + 2, x + 3, y + 4, x + 5, y + 6, (s8)x, make_quad(y), make_float(x), (u16)y));
}

/* More values live across the calls than there are registers to keep them. */
NOINLINE u64 live_across_calls(u64 x, u64 y) {
#define TWELVE(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11)
#define MAKE(i) u64 n##i = clang_alone_u64(x + i); double d##i = clang_alone_double(make_double(y + i));
#define USE(i) x = mix(mix(x, n##i), hash_double(d##i));
    TWELVE(MAKE)
    TWELVE(USE)
    return x;
}

#define RUN(T) TRY(isel_call_##T); TRY(clang_call_##T);

int main(void) {
    TYPES(RUN)
    TRY(call_internal);
    TRY(live_across_calls);
    return 0;
}
#endif
