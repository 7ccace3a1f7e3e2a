/* Vectors of 256 bits, with AVX2 and FMA. */
// build: hosted -march=x86-64-v3
// selects: VPADDBYrr VPMULLDYrr VPMULDQYrr VPSLLVDYrr VPSRLVQYrr VPBLENDVBYrrr VBLENDVPDYrrr VPBROADCASTBYrr
// selects: VPMOVZXBDYrr VPMOVMSKBYrr VPTESTYrr VFMSUB213PSYr VCVTPD2PSYrr VCMPSSrri VPERMQYri
// only long_product: VPSRLQYri VPMULUDQYrr RET
// only signs: VPMOVMSKBYrr RET

#define SIZE 32
#include "../x86_lanes.h"

X86_CASES(ON_LANES)

int main(void) {
    X86_CASES(RUN_LANES)
    return 0;
}
