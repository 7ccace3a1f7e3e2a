/* AVX without AVX2, where integers have only half a register. */
// build: hosted -march=sandybridge
// selects: VMULPSYrr VCMPPDYrri VROUNDPSYri VEXTRACTF128rri VINSERTF128rri VPADDBrr VCVTDQ2PDYrr
// only product_u32s: VEXTRACTF128rri VPMULLDrr IMPLICIT_DEF INSERT_SUBREG VINSERTF128rri RET

#define SIZE 32
#include "../x86_lanes.h"

X86_CASES(ON_LANES)

int main(void) {
    X86_CASES(RUN_LANES)
    return 0;
}
