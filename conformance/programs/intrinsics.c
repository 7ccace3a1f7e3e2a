/* The integer intrinsics. Sums as operands leave junk above a promoted type. */
// build:
// build odd: -DODD
// build double: -DDOUBLE
// build wide: -DWIDE -Xclang -fexperimental-max-bitint-width=512

#define EACH(name) __builtin_elementwise_##name
#define CHECKED(name, x, y, out) (note(__builtin_##name##_overflow(x, y, &out)), out)

/* Above 128 bits, clang has no checked signed product, and the native build takes a variable
   funnel shift only if the width is a power of two. */
#ifdef WIDE
#define FUNNEL unsigned _BitInt(256)
#define SIGNED_PRODUCT(X, N)
#else
#define FUNNEL U
#define SIGNED_PRODUCT(X, N) \
    X(N, smul_overflow, CHECKED(mul, (S)a, (S)b, s)) \
    X(N, smul_overflow_branch, BRANCH(__builtin_mul_overflow((S)a, (S)b, &s))) \
    X(N, smul_overflow_by_two, CHECKED(mul, (S)a, (S)2, s))
#endif

#define SHIFT(name, x, y, count) EACH(name)((FUNNEL)(x), (FUNNEL)(y), (FUNNEL)(count))
#define EVEN_BYTES unsigned _BitInt(BITS < 16 ? 16 : BITS / 16 * 16)

#define CASES(X, N) \
    X(N, umin, EACH(min)(a + c, b)) \
    X(N, umax, EACH(max)(a + c, b)) \
    X(N, smin, EACH(min)((S)(a + c), (S)b)) \
    X(N, smax, EACH(max)((S)(a + c), (S)b)) \
    X(N, clamp, EACH(min)(EACH(max)((S)a, (S)0), (S)3)) \
    X(N, abs, EACH(abs)((S)(a + b))) \
    X(N, ucmp, (a > b) - (a < b)) \
    X(N, scmp, ((S)a > (S)b) - ((S)a < (S)b)) \
    X(N, fshl, SHIFT(fshl, a, b + c, n)) \
    X(N, fshr, SHIFT(fshr, a, b + c, n)) \
    X(N, fshl_any_count, SHIFT(fshl, a, c, b)) \
    X(N, fshr_any_count, SHIFT(fshr, a, c, b)) \
    X(N, funnel_constant, EACH(fshl)(a, b, ONE) ^ EACH(fshr)(b, c, (U)(BITS / 2)) ^ EACH(fshl)(c, a, (U)BITS)) \
    X(N, rotate_left, SHIFT(fshl, a, a, b)) \
    X(N, rotate_right, SHIFT(fshr, a, a, b)) \
    X(N, rotate_constant, EACH(fshl)(a, a, (U)2)) \
    X(N, ctpop, __builtin_popcountg(a + b)) \
    X(N, parity, __builtin_popcountg(a + b) & 1) \
    X(N, single_bit, __builtin_popcountg(a + b) == 1) \
    X(N, ctlz, __builtin_clzg(a + b, (int)BITS)) \
    X(N, cttz, __builtin_ctzg(a + b, (int)BITS)) \
    X(N, ctlz_nonzero, __builtin_clzg(a >> n | ONE)) \
    X(N, cttz_nonzero, __builtin_ctzg(a << n | SMIN)) \
    X(N, bswap, __builtin_bswapg((EVEN_BYTES)(a + b))) \
    X(N, bitreverse, EACH(bitreverse)(a + b)) \
    X(N, uadd_sat, EACH(add_sat)(a, b)) \
    X(N, usub_sat, EACH(sub_sat)(a, b)) \
    X(N, sadd_sat, EACH(add_sat)((S)a, (S)b)) \
    X(N, ssub_sat, EACH(sub_sat)((S)a, (S)b)) \
    X(N, uadd_overflow, CHECKED(add, a, b, r)) \
    X(N, usub_overflow, CHECKED(sub, a, b, r)) \
    X(N, umul_overflow, CHECKED(mul, a, b, r)) \
    X(N, sadd_overflow, CHECKED(add, (S)a, (S)b, s)) \
    X(N, ssub_overflow, CHECKED(sub, (S)a, (S)b, s)) \
    X(N, uadd_overflow_branch, BRANCH(__builtin_add_overflow(a, b, &r))) \
    X(N, ssub_overflow_branch, BRANCH(__builtin_sub_overflow((S)a, (S)b, &s))) \
    X(N, umul_overflow_select, __builtin_mul_overflow(a, b, &r) ? c : r) \
    X(N, sadd_overflow_select, __builtin_add_overflow((S)a, (S)b, &s) ? c : (U)s) \
    X(N, uadd_overflow_by_zero, CHECKED(add, a, (U)0, r)) \
    X(N, uadd_overflow_by_most, CHECKED(add, a, UMAX, r)) \
    X(N, usub_overflow_by_zero, CHECKED(sub, a, (U)0, r)) \
    X(N, ssub_overflow_by_least, CHECKED(sub, (S)a, (S)SMIN, s)) \
    SIGNED_PRODUCT(X, N)

#include "each_width.h"
