/* The float intrinsics. The remainder needs a C library, and on some machines rounding does. */
// build:
// build hosted: hosted
// build remainder: hosted -DREMAINDER
// build negated-fma: -DNEGATED_FMA

#define EACH(name) __builtin_elementwise_##name

/* An exact product gives the same sum whether it is fused or not. */
#define EXACT(x) ((x) > -8 && (x) < 8 ? (F)(s32)((x) * 4) : (F)0.5)
#define CONTRACTED(expression) \
    ({ \
        _Pragma("clang fp contract(on)") F x = EXACT(a), y = EXACT(b); \
        expression; \
    })

/* Either zero may be the lesser of the two, so this drops the sign. */
#define ANY_ZERO(x) ((x) + 0)

#define ROUNDING(X, T, name) \
    X(T, name, EACH(name)(a)) \
    X(T, name##_to_signed, a > -0x1p62 && a < 0x1p62 ? (s64)EACH(name)(a) : 0) \
    X(T, name##_to_unsigned, a >= 0 && a <= 0x1p31 ? (u32)EACH(name)(a) : 0)

/* llc, which is the oracle there, crashes on these for x86-64's wider floats. */
#ifdef WITHOUT_IEEE_EXTREMES
#define IEEE_EXTREMES(X, T)
#else
#define IEEE_EXTREMES(X, T) X(T, minimum, EACH(minimum)(a, b)) X(T, maximum, EACH(maximum)(a, b))
#endif

#if defined REMAINDER
#define CASES(X, T) X(T, frem, EACH(fmod)(a, b))
#elif defined NEGATED_FMA
/* An instruction that negates the product and the addend gives +0 where they cancel, not -0. */
#define CASES(X, T) X(T, negated_fma, -EACH(fma)(a, b, c))
#else
#define CASES(X, T) \
    X(T, sqrt, EACH(sqrt)(a)) \
    X(T, fabs, EACH(abs)(a)) \
    X(T, negated_fabs, -EACH(abs)(a)) \
    X(T, distance, EACH(abs)(a - b)) \
    X(T, copysign, EACH(copysign)(a, b)) \
    X(T, copysign_to_constant, EACH(copysign)((F)2.5, a)) \
    X(T, copysign_from_float, EACH(copysign)(a, (F)(float)b)) \
    X(T, signbit, __builtin_signbit(a) != 0) \
    X(T, minnum, ANY_ZERO(EACH(min)(a, b))) \
    X(T, maxnum, ANY_ZERO(EACH(max)(a, b))) \
    IEEE_EXTREMES(X, T) \
    X(T, fma, EACH(fma)(a, b, c)) \
    X(T, fma_of_negated_factor, EACH(fma)(-a, b, c)) \
    X(T, fma_of_negated_addend, EACH(fma)(a, b, -c)) \
    X(T, fma_of_both_negated, EACH(fma)(a, -b, -c)) \
    X(T, fmuladd, CONTRACTED(x * y + c)) \
    X(T, fmuladd_subtracted, CONTRACTED(c - x * y)) \
    X(T, fmuladd_minus, CONTRACTED(x * y - c)) \
    X(T, power, __builtin_powif((float)a, 13)) \
    X(T, is_nan, __builtin_isnan(a)) \
    X(T, is_infinite, __builtin_isinf(a)) \
    X(T, is_finite, __builtin_isfinite(a)) \
    X(T, is_normal, __builtin_isnormal(a)) \
    X(T, classify, __builtin_fpclassify(1, 2, 3, 4, 5, a)) \
    ROUNDING(X, T, floor) ROUNDING(X, T, ceil) ROUNDING(X, T, trunc) ROUNDING(X, T, round) \
    ROUNDING(X, T, roundeven) ROUNDING(X, T, rint) ROUNDING(X, T, nearbyint)
#endif

#include "each_float.h"
