/* Makes a whole program from a list of cases, with one function for each case and integer width.
   CASES(X, N) lists X(N, name, expression). An expression may use the unsigned operands a, b and
   c, a shift count n below BITS, the scratch variables r and s, and the types U and S. */
#include "digest.h"

#ifndef WIDTHS
#if defined ODD
#define WIDTHS(X) X(3) X(13) X(24) X(33) X(48) X(63)
#elif defined DOUBLE
#define WIDTHS(X) X(65) X(96) X(127) X(128)
#elif defined WIDE
#define WIDTHS(X) X(129) X(192) X(256) X(264)
#else
#define WIDTHS(X) X(8) X(16) X(32) X(64)
#endif
#endif

#define ONE ((U)1)
#define UMAX ((U)-1)
#define SMIN ((U)(ONE << (BITS - 1)))
#define SMAX ((U)~SMIN)

/* A result that is not of the case's type. */
#define NOTED(note, ...) (note(__VA_ARGS__), (U)0)

/* A real branch, which the optimizer cannot turn into a select. */
static volatile u32 taken;
#define BRANCH(condition) \
    ({ \
        taken = 0; \
        if (condition) taken = 1; \
        (U) taken; \
    })

#define DEFINE_CASE(N, name, ...) \
    NOINLINE U##N name##_i##N(UNUSED U##N a, UNUSED U##N b, UNUSED U##N c, UNUSED u32 n) { \
        UNUSED typedef U##N U; \
        UNUSED typedef _BitInt(N) S; \
        enum { BITS = N }; \
        UNUSED U r; \
        UNUSED S s; \
        return (U)(__VA_ARGS__); \
    }

#define DEFINE_WIDTH(N) \
    typedef unsigned _BitInt(N) U##N; \
    NOINLINE void run_i##N(const char *name, U##N (*function)(U##N, U##N, U##N, u32)) { \
        enum { LIMBS = (N + 63) / 64, STEP = N > 64 ? 64 : 0 }; \
        U##N edges[EDGES]; \
        for (u32 i = 0; i < EDGES; i++) { \
            edges[i] = 0; \
            for (u32 limb = LIMBS; limb--;) edges[i] = edges[i] << STEP | (U##N)edge_limb(i, N, limb); \
        } \
        for (u32 i = 0, n = 0; i < EDGES; i++) \
            for (u32 j = 0; j < EDGES; j++, n = n + 1 == N ? 0 : n + 1) { \
                U##N result = function(edges[i], edges[j], edges[(3 * i + 5 * j) % EDGES], n); \
                for (u32 limb = 0; limb < LIMBS; limb++, result >>= STEP) note((u64)result); \
            } \
        report(name); \
    } \
    CASES(DEFINE_CASE, N)

#define RUN_CASE(N, name, ...) run_i##N(#name "_i" #N, name##_i##N);
#define RUN_WIDTH(N) CASES(RUN_CASE, N)

WIDTHS(DEFINE_WIDTH)

int main(void) {
    WIDTHS(RUN_WIDTH)
    return 0;
}
