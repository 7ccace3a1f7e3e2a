/* Shuffles of 128 bits. */
// build:
// build sse4: -march=x86-64-v2
// selects: PSHUFDri SHUFPSrri PUNPCKLBWrr PUNPCKHWDrr PSRLDQri PACKSSDWrr
// only reversed_words: PSHUFDri RET
// only even_words: SHUFPSrri RET
// only zipped_bytes: PUNPCKLBWrr RET
// only odd_halves: PSRADri PACKSSDWrr RET
// only both_scrambled_words: SHUFPSrri PSHUFDri BLENDPSrri RET

#define SIZE 16
#include "../x86_shuffles.h"
