/* The functions of `immintrin.h` that stay intrinsics. Without optimization, all that can do. */
// build: hosted -march=x86-64-v3
// build unoptimized: hosted -march=x86-64-v3 -O0
// selects: VPSLLQrr VPSRADYrr VPSRLWYrr VPSHUFBYrr VPACKUSDWrr VPACKSSWBYrr VPMADDWDYrr VPSADBWYrr VPMULHUWrr
// selects: VPMOVMSKBYrr VMOVMSKPSrr VPTESTYrr VPBLENDVBYrrr VPAVGBYrr VPSRAVDrr VPERMDYrr VMINPSYrr VMAXPSrr

#include <immintrin.h>

#include "lanes.h"

#define SHIFT(X, P, V, name, lanes) \
    X(P##_##name##i##lanes, V, V, _##P##_##name##i_epi##lanes(a, 9 * n) ^ _##P##_##name##i_epi##lanes(b, 5)) \
    X(P##_##name##lanes, V, V, _##P##_##name##_epi##lanes(a, (__m128i){n & 1 ? b[0] : 9 * n, b[1]}))
#define BINARY(X, P, V, name) X(P##_##name, V, V, _##P##_##name(a, b))
#define WIDTH(X, P, V, BITS) \
    SHIFT(X, P, V, sll, 16) SHIFT(X, P, V, sll, 32) SHIFT(X, P, V, sll, 64) SHIFT(X, P, V, srl, 16) \
    SHIFT(X, P, V, srl, 32) SHIFT(X, P, V, srl, 64) SHIFT(X, P, V, sra, 16) SHIFT(X, P, V, sra, 32) \
    BINARY(X, P, V, packs_epi16) BINARY(X, P, V, packs_epi32) BINARY(X, P, V, packus_epi16) \
    BINARY(X, P, V, packus_epi32) BINARY(X, P, V, shuffle_epi8) BINARY(X, P, V, mulhi_epi16) \
    BINARY(X, P, V, mulhi_epu16) BINARY(X, P, V, madd_epi16) BINARY(X, P, V, sad_epu8) \
    BINARY(X, P, V, mul_epu32) BINARY(X, P, V, mul_epi32) BINARY(X, P, V, unpackhi_epi16) \
    BINARY(X, P, V, avg_epu8) BINARY(X, P, V, avg_epu16) \
    X(P##_each, V, V, _##P##_sllv_epi32(a, b) ^ _##P##_srav_epi32(b, a & 0x1f0000003f) ^ _##P##_srlv_epi64(a, b & 127)) \
    X(P##_extremes, __m##BITS, __m##BITS, _##P##_blendv_ps(_##P##_min_ps(a, b), _##P##_max_ps(a, b), b)) \
    X(P##_blendv, V, V, _##P##_blendv_epi8(a, b, a + b)) \
    X(P##_signs, int, V, _##P##_movemask_epi8(a) + _##P##_movemask_ps((__m##BITS)b) * _##P##_movemask_pd((__m##BITS##d)a)) \
    X(P##_tests, int, V, _##P##_testz_si##BITS(n & 1 ? a : ~b, b) + 2 * _##P##_testc_si##BITS(n & 2 ? a : b, b))

#define CASES(X) WIDTH(X, mm, __m128i, 128) WIDTH(X, mm256, __m256i, 256) BINARY(X, mm256, __m256i, permutevar8x32_epi32)
CASES(ON_LANES)

int main(void) {
    CASES(RUN_LANES)
    return 0;
}
