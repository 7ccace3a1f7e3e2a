/* Lanes of the vector facility, and its intrinsics. */
// selects: VLVGB VLGVH VLVGP VPDI VREPF VMRHF VPOPCT VSUMB VLPB VUPHH VGMF VFSQDB VFMSDB VLDEB VAVGH VPKSF VMAEB IPM

#include "../moved_lanes.h"

#define CASES(X) \
    MOVED_CASES(X) \
    X(means, halves, halves, __builtin_s390_vavgh(a, b)) \
    X(packed, halves, signed_words, __builtin_s390_vpksf(a, b)) \
    X(even_products, halves, signed_bytes, __builtin_s390_vmaeb(a, b, (halves)a)) \
    X(found, bytes, bytes, __builtin_s390_vfeneb(a, b) + __builtin_s390_vfeezb(a, b) + __builtin_s390_vsrlb(a, b)) \
    X(with_code, halves, halves, ({ int code; halves mask = __builtin_s390_vchhs(a, b, &code); mask + (s16)code; }))
CASES(ON_LANES)

int main(void) {
    CASES(RUN_LANES)
    return 0;
}
