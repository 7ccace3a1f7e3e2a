/* Work on vectors of `SIZE` bytes, for each of x86's extensions. */
#pragma once

#include "lanes.h"

VECTOR(u8s, u8, SIZE);
VECTOR(s8s, s8, SIZE);
VECTOR(u16s, u16, SIZE);
VECTOR(s16s, s16, SIZE);
VECTOR(u32s, u32, SIZE);
VECTOR(s32s, s32, SIZE);
VECTOR(u64s, u64, SIZE);
VECTOR(s64s, s64, SIZE);
VECTOR(floats, float, SIZE);
VECTOR(doubles, double, SIZE);
/* As many lanes as `s32s` has, and as many as `s64s`. */
VECTOR(short_u8s, u8, SIZE / 4);
VECTOR(short_s16s, s16, SIZE / 2);
VECTOR(short_s32s, s32, SIZE / 2);
VECTOR(short_u32s, u32, SIZE / 2);
VECTOR(short_floats, float, SIZE / 2);
typedef _Bool truths __attribute__((ext_vector_type(SIZE)));

#define TO(V, x) __builtin_convertvector(x, V)
#define EACH(name, ...) __builtin_elementwise_##name(__VA_ARGS__)
#define CHOOSE(mask, a, b) (((mask) & (a)) | (~(mask) & (b)))
/* No NaN, and no zero of two signs. */
#define FLOATS(x) TO(floats, (s32s)(x) | 1)
#define DOUBLES(x) TO(doubles, TO(short_s32s, (s64s)(x)) | 1)
#if SIZE == 16
#define MASK u16
#else
#define MASK u32
#endif

#define INTEGER_CASES(X, V, S, BITS) \
    X(sum_##V, V, V, a + b - (a ^ 5)) \
    X(product_##V, V, V, a * b) \
    X(scaled_##V, V, V, a * 77) \
    X(quotients_##V, V, V, a / 7 ^ (V)((S)b / 10) ^ (V)((S)a % 8)) \
    X(bounds_##V, V, V, EACH(min, a, b) + (V)EACH(max, (S)a, (S)b) * 3) \
    X(saturated_##V, V, V, EACH(add_sat, a, b) ^ (V)EACH(sub_sat, (S)a, (S)b)) \
    X(magnitude_##V, S, S, EACH(abs, a | 1)) \
    X(orders_##V, V, V, (V)((a < b) + ((S)a <= (S)b) * 2 + (a == b) * 4 + (a > 9) * 8)) \
    X(chosen_##V, V, V, CHOOSE((V)(a > b), a + 1, b * 2)) \
    X(by_constants_##V, V, V, a << 3 ^ b >> 5 ^ (V)((S)a >> 2) ^ (V)((S)b >> (BITS - 1))) \
    X(by_number_##V, V, V, a << n ^ b >> n ^ (V)((S)a >> n)) \
    X(by_lanes_##V, V, V, a << (b & (BITS - 1)) ^ b >> (a & (BITS - 1)) ^ (V)((S)a >> (S)(b & (BITS - 1)))) \
    X(bits_##V, V, V, EACH(popcount, a) ^ EACH(bitreverse, b)) \
    X(whole_##V, V, V, n & 1 ? a : b) \
    X(lanes_##V, V, V, (a[1] = b[SIZE * 8 / BITS - 1] + n, a + b[0])) \
    X(reduced_##V, u64, V, __builtin_reduce_add(a) ^ __builtin_reduce_max(b))

#define FLOAT_CASES(X, V, S, FROM) \
    X(arithmetic_##V, V, S, -(FROM(a) + FROM(b)) * FROM(a) / EACH(abs, FROM(b))) \
    X(rounded_##V, V, S, EACH(floor, EACH(sqrt, EACH(abs, FROM(a))))) \
    X(fused_##V, V, S, EACH(fma, FROM(a), FROM(b), -FROM(a))) \
    X(orders_##V, S, V, (a < b) + (a >= b) * 2 + (a != b) * 4 + (a == b) * 8) \
    X(least_##V, V, S, EACH(minnum, FROM(a), FROM(b)))

#define X86_CASES(X) \
    INTEGER_CASES(X, u8s, s8s, 8) \
    INTEGER_CASES(X, u16s, s16s, 16) \
    INTEGER_CASES(X, u32s, s32s, 32) \
    INTEGER_CASES(X, u64s, s64s, 64) \
    FLOAT_CASES(X, floats, s32s, FLOATS) \
    FLOAT_CASES(X, doubles, s64s, DOUBLES) \
    X(widened, s32s, short_u8s, TO(s32s, a) - TO(s32s, b)) \
    X(narrowed, short_u8s, s32s, TO(short_u8s, a + b)) \
    X(halved, short_s16s, s32s, TO(short_s16s, a >> 3)) \
    X(long_product, u64s, u64s, (a & 0xffffffff) * (b >> 32)) \
    X(signed_product, s64s, short_s32s, TO(s64s, a) * TO(s64s, b)) \
    X(from_unsigned, floats, u32s, TO(floats, a)) \
    X(to_unsigned, u32s, u32s, TO(u32s, TO(floats, a & 0xffffff00))) \
    X(from_unsigned_longs, doubles, u64s, TO(doubles, a)) \
    X(through_doubles, short_u32s, short_u32s, TO(short_u32s, TO(doubles, a) * 0.875)) \
    X(precisions, doubles, s64s, TO(doubles, TO(short_floats, DOUBLES(a) / 3))) \
    X(signs, MASK, s8s, __builtin_bit_cast(MASK, TO(truths, a < 0))) \
    X(is_clear, u8, u64s, __builtin_reduce_or((a & b) != 0) == 0) \
    X(scalar_choice, float, floats, ({ float x = OPAQUE(2.5f), y = OPAQUE((float)n), z = OPAQUE(-1.0f); x < y ? z : y; }))
