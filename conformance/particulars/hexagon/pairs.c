/* Pairs of registers, and predicates. */
// selects: isub_lo isub_hi REG_SEQUENCE A2_addp L2_loadrd_io M2_dpmpyuu_s0
// selects: predregs C2_cmpgtup C2_vmux C2_mux J2_jumpt
// only split: PS_loadriabs A2_add A2_xor A4_combineir PS_jmpret

#include "digest.h"

u64 cell = 0x123456789abcdef;

NOINLINE u64 joined(u32 a, u32 b) { return ((u64)a << 32 | b) + cell; }
NOINLINE u64 swapped(u64 a, u64 b) { return a << 32 | b >> 32; }
NOINLINE u64 loaded(u64 a, u64 b) { volatile u64 *volatile p = &cell; return *p + a * b; }
NOINLINE u64 widened_load(u32 a, u32 b) { volatile u32 word = a; return (u64)word << 32 | b; }
NOINLINE u64 split(u64 a, u64 b) { return (u32)((a + cell) ^ b); }
NOINLINE u64 chosen(u64 a, u64 b) { return a > b ? a ^ 9 : b; }
NOINLINE u64 chosen_word(s32 a, s32 b) { return a > b ? a ^ 9 : b + 1; }

int main(void) {
    TRY(joined);
    TRY(swapped);
    TRY(loaded);
    TRY(widened_load);
    TRY(split);
    TRY(chosen);
    TRY(chosen_word);
    return 0;
}
