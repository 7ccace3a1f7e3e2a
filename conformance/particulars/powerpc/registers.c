/* Condition registers, rotations with masks, and the table of contents. */
// selects: crrc CMPLD CMPW FCMPUD BCC SELECT_CC_I8 RLWINM RLWIMI RLDICL RLDICR RLDIC RLDCL
// selects: ADDIStocHA8 ADDItocL8 LDtoc BCTRL8_LDinto_toc
// only field: RLDICL BLR8

#include "digest.h"

static volatile u64 own[] = {5, 8};
extern u64 absent[] __attribute__((weak));
u64 chosen(u64, u64), (*volatile pointer)(u64, u64) = chosen;

NOINLINE u64 chosen(u64 a, u64 b) { return a < b ? a ^ 9 : b; }
NOINLINE u64 compared(s32 a, s32 b) { return ((a ^ 1) > b) + 2 * ((double)a < b * 0.5); }
NOINLINE u64 field(u64 a, u64 b) { return (void)b, a >> 13 & 0x3ff; }
NOINLINE u64 word_field(u32 a, u32 b) { return (a << 5 & 0xff00) + __builtin_bswap32(b); }
NOINLINE u64 cleared(u64 a, u64 b) { return (a & ~0xfffull) + ((b & 0xff) << 9); }
NOINLINE u64 rotated(u64 a, u64 b) { return __builtin_rotateleft64(a, b); }
NOINLINE u64 through_table(u64 a, u64 b) { return own[a & 1] + (absent ? absent[b] : 13) + pointer(a, b); }

int main(void) {
    TRY(chosen);
    TRY(compared);
    TRY(field);
    TRY(word_field);
    TRY(cleared);
    TRY(rotated);
    TRY(through_table);
    return 0;
}
