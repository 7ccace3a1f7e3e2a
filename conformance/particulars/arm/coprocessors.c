/* The coprocessor intrinsics. The emulator lets a program use only the register for threads. */
// selects: MCR MRC MCRR MRRC CDP MCR2 MRC2 MCRR2 MRRC2 CDP2

#include "digest.h"

NOINLINE u64 through_register(u32 a, u32 b) {
    __builtin_arm_mcr(15, 0, a + b, 13, 0, 2);
    return __builtin_arm_mrc(15, 0, 13, 0, 2);
}

u64 never_run(u64 x) {
    __builtin_arm_cdp(1, 2, 3, 4, 5, 6);
    __builtin_arm_cdp2(6, 5, 4, 3, 2, 1);
    __builtin_arm_mcr2(2, 1, x, 4, 5, 6);
    __builtin_arm_mcrr(3, 2, x, 4);
    __builtin_arm_mcrr2(4, 3, x, 5);
    return __builtin_arm_mrc2(5, 1, 2, 3, 4) + __builtin_arm_mrrc(6, 2, 3) + __builtin_arm_mrrc2(7, 3, 4);
}

int main(void) {
    TRY(through_register);
    return 0;
}
