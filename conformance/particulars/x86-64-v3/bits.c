/* BMI, counts of bits, swapped bytes in memory and fused products. */
// selects: ANDN64rr BLSR64rr BLSI32rr BLSMSK64rr BZHI64rr SHLX64rr SARX32rr RORX64ri MULX64rr
// selects: LZCNT64rr TZCNT32rr POPCNT64rr MOVBE32rm MOVBE64mr VFMADD213SDr

#include "digest.h"

u32 words[] = {0x89abcdef, 5};
u64 longs[2];

NOINLINE u64 cleared(u64 a, u64 b) { return ~a & b; }
NOINLINE u64 lowest(u64 a, u64 b) { return (a & (a - 1)) + (b ^ (b - 1)); }
NOINLINE u64 isolated(u32 a, u32 b) { return (a & -a) + b; }
NOINLINE u64 field(u64 a, u64 b) { return a & ((1ull << (b & 63)) - 1); }
NOINLINE u64 shifts(u64 a, u64 b) { return (a << (b & 63)) + (u32)((s32)b >> (a & 31)) + (b >> 9 | b << 55); }
NOINLINE u64 product(u64 a, u64 b) { return (u64)((u128)a * b >> 64) ^ a * b; }
NOINLINE u64 counts(u64 a, u32 b) { return __builtin_clzg(a, 64) * __builtin_ctzg(b, 32) + __builtin_popcountg(a); }
NOINLINE u64 swapped(u64 a, u64 b) { return longs[a & 1] = __builtin_bswap64(b), __builtin_bswap32(words[b & 1]); }
NOINLINE u64 fused(u64 a, u64 b) { return __builtin_fma((s32)a >> 8, (s32)b >> 8, 0x1p50); }

int main(void) {
    TRY(cleared);
    TRY(lowest);
    TRY(isolated);
    TRY(field);
    TRY(shifts);
    TRY(product);
    TRY(counts);
    FOR_PAIRS("swapped", note(swapped(a, b)), note(longs[0]));
    TRY(fused);
    return 0;
}
