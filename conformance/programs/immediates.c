/* Constants at the edges of immediate fields, in arithmetic, logic and compares. */
// build:
// build narrow: -DNARROW

#ifdef NARROW
#define WIDTHS(X) X(8) X(16)
#else
#define WIDTHS(X) X(32) X(64)
#endif

/* The constant and its neighbours, or any edge value. */
#define NEAR(k) OPAQUE(n & 4 ? a : (U)((U)(k) + (U)(n & 3) - (U)2))

#define ORDERS(TEST, T, k) \
    ({ \
        T x = (T)NEAR(k), limit = (T)(k); \
        note(TEST(x < limit)), note(TEST(x <= limit)), note(TEST(x > limit)), note(TEST(x >= limit)); \
        TEST(x == limit); \
    })
#define VALUE(condition) (condition)

#define COMPARED(X, N, name, k) \
    X(N, add_##name, (note(a + (U)(k)), note(b - (U)(k)), (U)(k) - c)) \
    X(N, compare_##name, (note(ORDERS(VALUE, U, k)), ORDERS(VALUE, S, k))) \
    X(N, branch_##name, (note(ORDERS(BRANCH, U, k)), ORDERS(BRANCH, S, k)))
#define PLUS(X, N, k) COMPARED(X, N, k, k)
#define MINUS(X, N, k) COMPARED(X, N, minus_##k, -(s64)k)

#define MASK(X, N, k) \
    X(N, logic_##k, (note((U)k), note(a & (U)k), note(b | (U)k), note(c ^ (U)k), BRANCH(a & b & (U)k)))

#define CASES(X, N) \
    PLUS(X, N, 0) PLUS(X, N, 1) PLUS(X, N, 31) PLUS(X, N, 32) PLUS(X, N, 255) PLUS(X, N, 4095) PLUS(X, N, 4096) \
    PLUS(X, N, 4097) PLUS(X, N, 0xfff000) PLUS(X, N, 0xffffff) PLUS(X, N, 0x1000000) PLUS(X, N, 0x80000000) \
    PLUS(X, N, 0xffffffff) PLUS(X, N, 0xfffff001) PLUS(X, N, 0x100000000) \
    MINUS(X, N, 1) MINUS(X, N, 2) MINUS(X, N, 4095) MINUS(X, N, 4096) MINUS(X, N, 4097) MINUS(X, N, 0xfff000) \
    MINUS(X, N, 0x1000000) COMPARED(X, N, least, SMIN) COMPARED(X, N, most, SMAX) \
    MASK(X, N, 1) MASK(X, N, 5) MASK(X, N, 0x80) MASK(X, N, 0xff) MASK(X, N, 0xffff) MASK(X, N, 0x10000) \
    MASK(X, N, 0x12345) MASK(X, N, 0x7ffffffe) MASK(X, N, 0x80000000) MASK(X, N, 0x80000001) \
    MASK(X, N, 0xffff1234) MASK(X, N, 0xffffffff) MASK(X, N, 0x0f0f0f0f) MASK(X, N, 0x100000000) \
    MASK(X, N, 0x123400005678) MASK(X, N, 0xffffffff00000000) MASK(X, N, 0xffff1234ffffffff) \
    MASK(X, N, 0x5555555555555555) MASK(X, N, 0x6666666666666666) MASK(X, N, 0x8181818181818181) \
    MASK(X, N, 0x0ff00ff00ff00ff0) MASK(X, N, 0x00ff00ff00ff1234) MASK(X, N, 0xf000000ff000000f) \
    MASK(X, N, 0x8000000000000000) MASK(X, N, 0x8000000000000001) MASK(X, N, 0xfffffffffffffffe) \
    MASK(X, N, 0xffffffffffffffff) MASK(X, N, 0x123456789abcdef0)

#include "each_width.h"
