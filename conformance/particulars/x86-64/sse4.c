/* Vectors with SSSE3, SSE4.1 and SSE4.2. */
// build: hosted -march=x86-64-v2
// selects: PMULLDrr PMULDQrr PMINUDrr PABSBrr PCMPGTQrr BLENDVPSrr0 PBLENDVBrr0 PINSRBrri PEXTRQrri PSHUFBrm
// selects: ROUNDPSri PTESTrr PMOVZXBDrr
// only product_u32s: PMULLDrr RET

#define SIZE 16
#include "../x86_lanes.h"

X86_CASES(ON_LANES)

int main(void) {
    X86_CASES(RUN_LANES)
    return 0;
}
