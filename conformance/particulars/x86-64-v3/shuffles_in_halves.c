/* Shuffles of 256 bits without AVX2. */
// build: -march=sandybridge
// selects: VPERMILPSYri VPERM2F128rri VBLENDPSYrri VPSHUFBrm VINSERTF128rri

#define SIZE 32
#include "../x86_shuffles.h"
