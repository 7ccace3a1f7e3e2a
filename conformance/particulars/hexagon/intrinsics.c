/* Scalar and HVX intrinsics. */
// build: -mhvx -mhvx-length=128b
// selects: A2_addsat M2_mpy_acc_sat_hl_s1 A2_vavgh A2_vcmpbgtu C2_vmux V6_vaddhsat V6_vmpyubv V6_valignb V6_vmux

#include "lanes.h"

VECTOR(words, s32, 128);
VECTOR(pair, s32, 256);

#define SCALAR(name) __builtin_HEXAGON_##name
#define HVX(name) __builtin_HEXAGON_V6_##name##_128B

#define CASES(X) \
    X(saturated_sum, s32, s32, SCALAR(A2_addsat)(a, b)) \
    X(saturated_half, s32, s32, SCALAR(A2_sath)(a)) \
    X(product_of_halves, s32, s32, SCALAR(M2_mpy_acc_sat_hl_s1)(n, a, b)) \
    X(packed_average, s64, s64, SCALAR(A2_vavgh)(a, b)) \
    X(either_way, s64, s64, SCALAR(S2_asr_r_p)(a, n - 4)) \
    X(lane_truths, s32, s64, SCALAR(A2_vcmpbgtu)(a, b)) \
    X(greater_bytes, s64, s64, SCALAR(C2_vmux)(SCALAR(A2_vcmpbgtu)(a, b), a, b)) \
    X(field, s32, s32, SCALAR(S2_extractu)(a, 7, 9)) \
    X(saturated_lanes, words, words, HVX(vaddhsat)(a, b)) \
    X(wide_products, pair, words, HVX(vmpyubv)(a, b)) \
    X(aligned, words, words, HVX(valignb)(a, b, n)) \
    X(shuffled, words, words, HVX(hi)(HVX(vshuffvdd)(a, b, -2))) \
    X(chosen, words, words, HVX(vmux)(HVX(vgth)(a, b), a, b))
CASES(ON_LANES)

int main(void) {
    CASES(RUN_LANES)
    return 0;
}
