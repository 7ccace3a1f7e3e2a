/* Shifted operands and conditional moves. */
// selects: ADDrsi EORrsi RSBrsi ORRrsr LDRrs MOVCCr MOVCCi16 VMOVDcc

#include "digest.h"

u32 table[] = {3, 14, 15, 92};
volatile double low = 0.5, high = 3;

NOINLINE u64 shifted_sum(u32 a, u32 b) { return a + (b << 3); }
NOINLINE u64 rotated(u32 a, u32 b) { return a ^ (b >> 7 | b << 25); }
NOINLINE u64 shifted_rest(s32 a, s32 b) { return (u32)(a >> 2) - b; }
NOINLINE u64 shifted_by(u32 a, u32 b) { return a | b << (a & 31); }
NOINLINE u64 scaled(u32 a, u32 b) { return table[a & 3] + b; }
NOINLINE u64 chosen(u32 a, u32 b) { return a < b ? a ^ 5 : b; }
NOINLINE u64 chosen_constant(s32 a, s32 b) { return a > b ? 77 : b; }
NOINLINE u64 chosen_double(u32 a, u32 b) { double x = low, y = high; return (u32)((a & 1 ? x : y) * (b >> 4)); }

int main(void) {
    TRY(shifted_sum);
    TRY(rotated);
    TRY(shifted_rest);
    TRY(shifted_by);
    TRY(scaled);
    TRY(chosen);
    TRY(chosen_constant);
    TRY(chosen_double);
    return 0;
}
