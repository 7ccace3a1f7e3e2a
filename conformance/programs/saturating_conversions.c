/* Conversions from floats that saturate, which clang emits for this flag. */
// build: -fno-strict-float-cast-overflow

#define TO(X, T, Integer) X(T, to_##Integer, (u64)(Integer)(a * b))

#define CASES(X, T) \
    TO(X, T, s8) TO(X, T, u8) TO(X, T, s16) TO(X, T, u16) TO(X, T, s32) TO(X, T, u32) TO(X, T, s64) TO(X, T, u64) \
    X(T, to_s128, (note_u128((u128)(s128)(a * b)), 0)) \
    X(T, to_u128, (note_u128((u128)(a * b)), 0))

#include "each_float.h"
