/* Even and odd pairs, halves of registers, and operands in memory. */
// selects: gr128bit subreg_h64 subreg_l64 subreg_l32 MLGR DLGR DSGR DLR DSGFR AG SY MSG XY
// only low_word: AGRK ARK LLGFR RISBGN IMPLICIT_DEF Return

#include "digest.h"

u64 longs[] = {0x123456789, 77};
u32 words[] = {0x89abcdef, 5};

NOINLINE u64 high_product(u64 a, u64 b) { return (u128)a * b >> 64; }
NOINLINE u64 quotient(u64 a, u64 b) { return a / (b | 1) + (s64)a % (s64)(b >> 1 | 1); }
NOINLINE u64 word_quotient(u32 a, u32 b) { return a % (b | 1) + (s32)a / (s32)(b >> 1 | 1); }
NOINLINE u64 low_word(u64 a, u64 b) { return (u32)a + (u32)b; }
NOINLINE u64 from_memory(u64 a, u64 b) { return (a + longs[b & 1]) * longs[a & 1]; }
NOINLINE u64 words_from_memory(u32 a, u32 b) { return (a - words[b & 1]) ^ words[a & 1]; }

int main(void) {
    TRY(high_product);
    TRY(quotient);
    TRY(word_quotient);
    TRY(low_word);
    TRY(from_memory);
    TRY(words_from_memory);
    return 0;
}
