/* A type of each kind that calling conventions tell apart. `make_T` builds a value from a seed,
   and `hash_T` folds one into a number. */
#pragma once

#include "digest.h"

#ifdef __SIZEOF_INT128__
typedef unsigned __int128 quad;
#else
typedef u128 quad;
#endif
typedef _Bool boolean;
typedef const char *pointer;

#define INLINE static inline UNUSED __attribute__((always_inline))

INLINE u64 mix(u64 hash, u64 value) { return (hash ^ hash >> 31) * 0x9e3779b97f4a7c15 + value; }

#define SCALAR(T, make, hash) \
    INLINE T make_##T(u64 x) { return (T)(make); } \
    INLINE u64 hash_##T(T x) { return (u64)(hash); }

SCALAR(boolean, x >> 9 & 1, x)
SCALAR(u8, x, x)
SCALAR(s8, x, x)
SCALAR(u16, x, x)
SCALAR(s16, x, x)
SCALAR(u32, x, x)
SCALAR(s32, x, x)
SCALAR(u64, x, x)
SCALAR(quad, (quad)x << 64 | x * 3, mix((u64)(x >> 64), (u64)x))
SCALAR(pointer, &"0123456789abcdef"[x % 16], *x)
SCALAR(float, (float)(s16)x / 4, (s32)(x * 4))
SCALAR(double, (double)(s32)x / 8, (s64)(x * 8))

#define PAIR(T, A, B) \
    typedef struct { A a; B b; } T; \
    INLINE T make_##T(u64 x) { return (T){make_##A(x), make_##B(mix(x, 1))}; } \
    INLINE u64 hash_##T(T x) { return mix(hash_##A(x.a), hash_##B(x.b)); }

#define ARRAY(T, Item, N) \
    typedef struct { Item items[N]; } T; \
    INLINE T make_##T(u64 x) { \
        T array; \
        for (u32 i = 0; i < N; i++) array.items[i] = make_##Item(mix(x, i)); \
        return array; \
    } \
    INLINE u64 hash_##T(T x) { \
        u64 hash = 0; \
        for (u32 i = 0; i < N; i++) hash = mix(hash, hash_##Item(x.items[i])); \
        return hash; \
    }

ARRAY(three_bytes, u8, 3)
ARRAY(seven_bytes, s8, 7)
ARRAY(three_words, u32, 3)
ARRAY(two_longs, u64, 2)
ARRAY(five_longs, u64, 5)
ARRAY(one_quad, quad, 1)
ARRAY(one_float, float, 1)
ARRAY(three_floats, float, 3)
ARRAY(five_floats, float, 5)
ARRAY(two_doubles, double, 2)
ARRAY(four_doubles, double, 4)
PAIR(word_and_float, s32, float)
PAIR(float_and_double, float, double)
PAIR(two_pointers, pointer, pointer)

/* These go through `...` as they are. */
#define UNPROMOTED_TYPES(X) \
    X(u32) X(s32) X(u64) X(quad) X(pointer) X(double) X(three_bytes) X(seven_bytes) X(three_words) X(two_longs) \
    X(five_longs) X(one_quad) X(one_float) X(three_floats) X(five_floats) X(two_doubles) X(four_doubles) \
    X(word_and_float) X(float_and_double) X(two_pointers)
#define TYPES(X) X(boolean) X(u8) X(s8) X(u16) X(s16) X(float) UNPROMOTED_TYPES(X)

/* The file is compiled twice, and each side defines its own copy of every function. */
#ifdef PEER
#define OURS(name) clang_##name
#define THEIRS(name) isel_##name
#else
#define OURS(name) isel_##name
#define THEIRS(name) clang_##name
#endif
