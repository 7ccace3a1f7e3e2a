/* The basic work on a vector type, for the programs about one machine's vector unit. */
#pragma once

#include "digest.h"

#define VECTOR(name, lane, bytes) typedef lane name __attribute__((vector_size(bytes)))

/* Fills a variable with edge values. */
#define FILL(variable, seed) \
    for (size_t byte = 0; byte < sizeof variable; byte++) \
        ((volatile u8 *)&variable)[byte] = edge((seed + byte / 8 * 7) % EDGES) >> byte % 8 * 8

/* Defines `try_NAME`, which reports an expression of the vectors `a` and `b` and the number `n`. */
#define ON_LANES(name, R, V, ...) \
    NOINLINE R name(UNUSED V a, UNUSED V b, UNUSED int n) { return __VA_ARGS__; } \
    HELPER void try_##name(void) { \
        for (u32 i = 0; i < EDGES; i++) { \
            V a, b; \
            FILL(a, i); \
            FILL(b, 3 * i + 19); \
            R result = name(a, b, i % 8); \
            note_bytes(&result, sizeof result); \
        } \
        report(#name); \
    }

/* A program lists its cases as `X(name, result type, V, expression)` in `CASES(X)`. */
#define RUN_LANES(name, ...) try_##name();
