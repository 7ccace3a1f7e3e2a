/* Float arithmetic, constants, and every compare as a value, a select and a branch. */

#define USES(X, T, name, condition) \
    X(T, name, condition) \
    X(T, select_##name, (condition) ? a : c) \
    X(T, select_integer_##name, (condition) ? 77 : OPAQUE(5)) \
    X(T, branch_##name, BRANCH(condition))
#define COMPARE(X, T, name, opposite, condition) USES(X, T, name, condition) USES(X, T, opposite, !(condition))

#define CASES(X, T) \
    X(T, add, a + b) \
    X(T, sub, a - b) \
    X(T, mul, a * b) \
    X(T, div, a / b) \
    X(T, neg, -a) \
    X(T, from_zero, 0 - a) \
    X(T, plus_zero, a + 0) \
    X(T, negated_product, -(a * b)) \
    X(T, product_of_negated, -a * b) \
    X(T, negated_difference, -(a - b)) \
    X(T, unfused, a * b + c) \
    X(T, by_constants, a / 4 + b / 3 + c * 2) \
    X(T, widen, (double)a * (double)b) \
    X(T, narrow, (float)a) \
    X(T, constants, (NOTE((F)0.125), NOTE((F)31), NOTE((F)-1.9375), NOTE((F)32), NOTE((F)0.1), NOTE((F)-0.0), (F)INF)) \
    X(T, to_fixed_point, a > -1000 && a < 1000 ? (s32)(a * 256) : 0) \
    X(T, from_fixed_point, (F)(s32)OPAQUE(a < b ? -12345 : 0x7fffffff) / (F)65536) \
    X(T, through_integer, a > -0x1p31 && a < 0x1p31 ? (F)(s32)a : b) \
    X(T, to_bool, (_Bool)a) \
    X(T, from_bool, (F)(a < b)) \
    X(T, lesser, a < b ? a : b) \
    X(T, greater, a > b ? a : b) \
    X(T, select_by_integer, OPAQUE(a < c) ? a : b) \
    X(T, both, (a < b) & (b <= c)) \
    X(T, either, BRANCH((a != b) | !(c > 0))) \
    COMPARE(X, T, oeq, une, a == b) \
    COMPARE(X, T, olt, uge, a < b) \
    COMPARE(X, T, ole, ugt, a <= b) \
    COMPARE(X, T, ogt, ule, a > b) \
    COMPARE(X, T, oge, ult, a >= b) \
    COMPARE(X, T, one, ueq, __builtin_islessgreater(a, b)) \
    COMPARE(X, T, uno, ord, __builtin_isunordered(a, b)) \
    COMPARE(X, T, below_zero, not_below_zero, a < 0) \
    COMPARE(X, T, zero, not_zero, a == (F)-0.0)

#include "each_float.h"
