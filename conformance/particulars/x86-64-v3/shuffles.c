/* Shuffles of 256 bits, which few instructions cross the middle of. */
// build: -march=x86-64-v3
// selects: VPERMDYrr VPERMQYri VPSHUFBYrm VPALIGNRYrri VPERM2F128rri VBLENDPSYrri VPACKSSWBYrr
// only swapped_words: VPERMILPSYri RET
// only even_words: VSHUFPSYrri VPERMQYri RET
// only zipped_bytes: VPERMQYri VPUNPCKLBWYrr RET
// only reversed_longs: VPERMQYri RET

#define SIZE 32
#include "../x86_shuffles.h"
