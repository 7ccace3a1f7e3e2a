/* Division, remainder and multiplication by constants. A constant is cut to the width. */
// build:
// build odd: -DODD

#ifdef ODD
#define WIDTHS(X) X(24) X(47) X(128)
#endif

/* Zero, and a signed -1, would be undefined. */
#define UNSIGNED(k) ((U)(k) ? (U)(k) : (U)3)
#define SIGNED(k) ((S)((U)(k) == UMAX ? (U)-3 : UNSIGNED(k)))

/* A wrong reciprocal shows first around the largest multiple. */
#define NEAR(most, k) (n & 4 ? a : (most) - (most) % UNSIGNED(k) - (U)(n & 1))
#define SIGNED_NEAR(k) ((S)(n & 2 ? -NEAR(SMAX, k) : NEAR(SMAX, k)))

#define BY(X, N, name, k) \
    X(N, udiv_by_##name, (note(b % UNSIGNED(k) == 0), NEAR(UMAX, k) / UNSIGNED(k) + (c % UNSIGNED(k) << 1))) \
    X(N, sdiv_by_##name, (U)(SIGNED_NEAR(k) / SIGNED(k)) + ((U)((S)b % SIGNED(k)) << 1)) \
    X(N, mul_by_##name, a * (U)(k) ^ (c + b * (U)(k)))
#define PLUS(X, N, k) BY(X, N, k, k)
#define MINUS(X, N, k) BY(X, N, minus_##k, -(s64)k)

#define CASES(X, N) \
    PLUS(X, N, 1) PLUS(X, N, 2) PLUS(X, N, 3) PLUS(X, N, 5) PLUS(X, N, 6) PLUS(X, N, 7) PLUS(X, N, 9) \
    PLUS(X, N, 10) PLUS(X, N, 14) PLUS(X, N, 15) PLUS(X, N, 16) PLUS(X, N, 19) PLUS(X, N, 24) PLUS(X, N, 45) \
    PLUS(X, N, 100) PLUS(X, N, 127) PLUS(X, N, 255) PLUS(X, N, 641) PLUS(X, N, 8192) PLUS(X, N, 65537) \
    PLUS(X, N, 1000000007) PLUS(X, N, 0xffffffff) PLUS(X, N, 0x100000001) PLUS(X, N, 1000000000000000000) \
    MINUS(X, N, 1) MINUS(X, N, 2) MINUS(X, N, 3) MINUS(X, N, 5) MINUS(X, N, 7) MINUS(X, N, 64) MINUS(X, N, 1000) \
    BY(X, N, least, SMIN) BY(X, N, most, SMAX) BY(X, N, least_but_one, SMIN + ONE) \
    X(N, exact_by_12, ({ \
          static char items[64][12]; \
          OPAQUE(&items[n % 64]) - OPAQUE(&items[(u32)a % 64]); \
      })) \
    X(N, exact_by_8, ({ \
          static u64 items[64]; \
          OPAQUE(&items[n % 64]) - OPAQUE(&items[(u32)a % 64]); \
      }))

#include "each_width.h"
