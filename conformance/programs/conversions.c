/* Conversions between floats and integers of every width. */
// build:
// build odd: -DODD
// build double: -DDOUBLE
// build wide: -DWIDE -Xclang -fexperimental-max-bitint-width=512

/* Keeps a value within the range of float. */
#define FIT(x) ((x) >> (BITS > 128 ? BITS - 120 : 0))

/* Halfway between two floats of that precision, or one above: rounding twice goes wrong here. */
#define TIE(precision) ((U)((1ull << precision) + 1 + (u64)(c & (U)2)) << n | (b & ONE))

/* In range for the type that it came from, and often with a fraction. */
#define SCALED(F, x) (OPAQUE((F)(x)) * (F)0.75)

#define CASES(X, N) \
    X(N, unsigned_to_double, NOTED(note_double, (double)(a + b))) \
    X(N, signed_to_double, NOTED(note_double, (double)(S)(a + b))) \
    X(N, unsigned_to_float, NOTED(note_float, (float)FIT(a + b))) \
    X(N, signed_to_float, NOTED(note_float, (float)FIT((S)(a + b)))) \
    X(N, tie_to_double, (note_double((double)TIE(53)), NOTED(note_double, (double)(S)-TIE(53)))) \
    X(N, tie_to_float, (note_float((float)FIT(TIE(24))), NOTED(note_float, (float)FIT((S)-TIE(24))))) \
    X(N, double_to_unsigned, SCALED(double, a >> n)) \
    X(N, double_to_signed, (S)SCALED(double, (S)a >> n)) \
    X(N, float_to_unsigned, SCALED(float, FIT(a >> n | ONE) >> (BITS == 128))) \
    X(N, float_to_signed, (S)SCALED(float, FIT((S)a >> n))) \
    X(N, least_double_to_signed, (S)OPAQUE((double)(S)SMIN)) \
    X(N, negative_fraction_to_unsigned, OPAQUE(-0.75))

#include "each_width.h"
