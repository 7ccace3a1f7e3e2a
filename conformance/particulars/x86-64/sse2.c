/* Vectors with SSE2 alone. */
// build: hosted
// selects: PADDBrr PMULLWrr PMULUDQrr PMULHUWrr PMINUBrr PADDUSWrr PCMPGTDrr PSRAWri PSLLDrr PSADBWrr PACKUSWBrr
// selects: PINSRWrri PSHUFDri PMOVMSKBrr MULPSrr SQRTPDr MINPSrr CMPPDrri CMPSSrri CVTDQ2PSrr CVTPD2PSrr
// only long_product: PSRLQri PMULUDQrr RET
// only signs: PMOVMSKBrr MOVZX32rr16 RET

#define SIZE 16
#include "../x86_lanes.h"

X86_CASES(ON_LANES)

int main(void) {
    X86_CASES(RUN_LANES)
    return 0;
}
