/* Lanes of Altivec and VSX, and their intrinsics. */
// selects: RLDIMI XXSLDWI XSCVDPSPN XSCVSPDPN VPOPCNTD VMLADDUHM VUPKLSH XVSQRTDP XVMSUBADP VPKSWSS VSUM4SHS LVSL VCFSX

#include "../moved_lanes.h"

static const _Alignas(16) u8 table[48] = "a table whose rows are read from any place";

#define CASES(X) \
    MOVED_CASES(X) \
    X(packed, halves, signed_words, __builtin_altivec_vpkswss(a, b) + __builtin_altivec_vupkhsb((signed_bytes)a)) \
    X(sums, signed_words, halves, __builtin_altivec_vsum4shs(a, __builtin_altivec_vmulesh(a, b))) \
    X(permuted, signed_words, signed_words, __builtin_altivec_vperm_4si(a, b, (bytes)(a + b))) \
    X(rounded_address, bytes, bytes, (bytes)__builtin_altivec_lvx(5 * n, table) ^ (bytes)__builtin_altivec_lvsl(n, table) ^ a) \
    X(scaled, singles, signed_words, __builtin_altivec_vcfsx(a, 3)) \
    X(predicates, signed_words, signed_words, a + __builtin_altivec_vcmpgtsw_p(0, a, b) + 2 * __builtin_altivec_vcmpgtsw_p(1, b, a) + \
        4 * __builtin_altivec_vcmpequw_p(2, a | 1, b | a) + 8 * __builtin_altivec_vcmpgtsw_p(3, a, b))
CASES(ON_LANES)

int main(void) {
    CASES(RUN_LANES)
    return 0;
}
