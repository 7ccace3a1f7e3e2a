/* Single lanes that go into vectors of 16 bytes and come out, and what works on bits or on floats. */
#pragma once

#include "basic_lanes.h"

VECTOR(signed_bytes, s8, 16);
VECTOR(signed_words, s32, 16);
VECTOR(singles, float, 16);
VECTOR(doubles, double, 16);

#define WITH(v, i, x) ({ __auto_type changed = (v); changed[i] = (x); changed; })
#define SINGLES(v) __builtin_convertvector((signed_words)(v) >> 8, singles)
#define DOUBLES(v) __builtin_convertvector((v) >> 12, doubles)

#define MOVED_CASES(X) \
    X(byte_in, bytes, bytes, WITH(WITH(a, 3, n), 12, b[9] + b[2])) \
    X(half_in, halves, halves, WITH(WITH(a, 7, b[0] - n), 1, b[5] + 1)) \
    X(word_in, words, words, WITH(WITH(a, 0, b[3] + b[0]), 3, b[1] * b[2])) \
    X(long_in, longs, longs, WITH(a, 1, b[0] + n) ^ WITH(b, 0, a[1])) \
    X(variable_lane, halves, halves, WITH(a, n, b[7 - n])) \
    X(built_bytes, bytes, bytes, (bytes){n, a[1] + n, 7, n * 3, 0, 0, b[4] ^ n, 1, n + 2, 9, n, n, 5, a[0] - n, 3, -n}) \
    X(built_words, words, words, (words){n, a[1] + n, n * 3, b[0] - n}) \
    X(single_in, singles, words, WITH(SINGLES(a), 0, n) + WITH(SINGLES(b), 1, n) * WITH(SINGLES(a), 2, 0.5f) - WITH(SINGLES(b), 3, n)) \
    X(variable_single, singles, words, WITH(SINGLES(a), n & 3, SINGLES(b)[n >> 1])) \
    X(built_singles, singles, words, (singles){SINGLES(a)[3] + 1, n, SINGLES(b)[0] * 2, SINGLES(b)[2] - SINGLES(a)[1]}) \
    X(double_in, doubles, longs, WITH(DOUBLES(a), 0, DOUBLES(b)[1] + n) - WITH(DOUBLES(b), 1, n)) \
    X(float_splats, doubles, longs, DOUBLES(a) * (double)n + (doubles)(SINGLES(b) * (float)n > 1.0f)) \
    X(lane_splats, halves, halves, __builtin_shufflevector(a, a, 6, 6, 6, 6, 6, 6, 6, 6) + (halves)((signed_words)b + n)) \
    X(widened, signed_words, halves, __builtin_convertvector(__builtin_shufflevector(a, a, 4, 5, 6, 7), signed_words)) \
    X(widened_singles, doubles, words, __builtin_convertvector(__builtin_shufflevector(SINGLES(a), SINGLES(a), 0, 1), doubles)) \
    X(constants, words, words, ((a + 0xff0) ^ (b & 0xf000000f)) + (a >> 27) + (b | 24) + (words)((longs)a >> 61 ^ ((longs)b + 9))) \
    X(ones, longs, longs, __builtin_elementwise_popcount(a) + (longs)__builtin_elementwise_popcount((halves)b)) \
    X(magnitudes, signed_bytes, signed_bytes, __builtin_elementwise_abs(a | 1) - (b & ~a)) \
    X(byte_products, bytes, bytes, a * b) \
    X(half_products, halves, halves, (halves)((bytes)a * 3) + (a >> 8) * (b >> 8)) \
    X(long_products, longs, longs, a * b) \
    X(roots, doubles, longs, __builtin_elementwise_floor(__builtin_elementwise_sqrt(DOUBLES(a))) - __builtin_elementwise_abs(-DOUBLES(b))) \
    X(fused, doubles, longs, __builtin_elementwise_fma(DOUBLES(a), DOUBLES(b), -DOUBLES(a)))
