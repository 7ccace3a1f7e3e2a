/* A pair that enters a loop undefined starts as zero, since llc may lose a half that a conditional move keeps. */
// selects: C2_mux A2_tfrpi
// only filled: PHI REG_SEQUENCE A2_tfrpi A2_tfrsi A2_add A2_addi A2_andir C2_bitsset C2_cmpeq C2_mux S2_tstbit_i J2_jump J2_jumpt PS_jmpret

#include "digest.h"

typedef u32 halves __attribute__((vector_size(8)));

NOINLINE u64 filled(u64 a, u64 b) {
    halves both;
    u32 count = 2 + (u32)b % 4;
#pragma nounroll
    for (u32 i = 0; i < count; i++) both[i % 2] = (u32)a + i;
    return (u64)both;
}

int main(void) {
    TRY(filled);
    return 0;
}
