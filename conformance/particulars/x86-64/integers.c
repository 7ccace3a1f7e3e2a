/* Addresses, operands in memory, fixed registers and flags. */
// selects: LEA64r LEA64_32r ADD32rm CMP8mi CMP64rm INC64m OR16mi SUB32mr TEST32mi CALL64m JMP64m
// selects: MUL64r IMUL64r ADC64rr SBB64rr SHLD64rrCL BT64rr BTS32rr BSR32rr BSF64rr SETCCr CMOV32rr
// selects: LXADD32 LOCK_OR64mr XCHG16rm LCMPXCHG8 LCMPXCHG16B_NO_RBX sub_8bit sub_16bit sub_32bit
// only element: MOV32rm SUBREG_TO_REG RET
// only negative_sum: ADD64rr CMOV64rr RET
// only wide_sum: ADD64rr ADC64rr RET
// only digits: CQO IDIV64r XOR64rr RET

#include "digest.h"

typedef unsigned __int128 wide;

u32 words[] = {3, 14, 15, 92, 65, 35};
u64 longs[] = {0x123456789, 77};
u16 halves[] = {0x8001, 7};
u8 bytes[] = {5, 200};
wide pair;

NOINLINE u64 element(u32 *table, u64 i) { return table[i + 2]; }
NOINLINE u64 negative_sum(u64 a, u64 b, u64 c) { return (s64)(a + b) < 0 ? a : c; }
NOINLINE wide wide_sum(wide a, wide b) { return a + b; }
NOINLINE u64 digits(s64 a, s64 b) { return a / b ^ a % b; }

NOINLINE u32 word_sum(u32 a, u32 b) { return a + 4 * b + 9; }
NOINLINE u64 sums(u64 a, u64 b) { return (a + 8 * b + 40) ^ word_sum(a, b); }
NOINLINE u64 from_memory(u32 a, u64 b) {
    return (a + words[b & 1]) + 2 * (bytes[a & 1] == 200) + 4 * (b < longs[a & 1]) + 8 * !(words[a & 3] & 0x10006);
}
NOINLINE void in_memory(u64 a, u32 b) { longs[a & 1]++, halves[b & 1] |= 0x40, words[a >> 62] -= b; }
NOINLINE u64 products(u64 a, u64 b) { return ((wide)a * b >> 64) + ((__int128)(s64)a * (s64)b >> 64); }
NOINLINE u64 wide_order(wide a, wide b) { return a < b; }
NOINLINE u64 funnel(u64 a, u64 b) { return ((wide)a << 64 | b) << (a & 63) >> 64; }
NOINLINE u64 bits(u64 a, u64 b) { return (a & 1ull << (b & 63) ? (u32)a : (u32)b + 3) | 1u << (a & 31); }
NOINLINE u64 scans(u32 a, u64 b) { return __builtin_clzg(a, 32) * __builtin_ctzg(b, 64); }
NOINLINE u64 atomics(u64 a, u64 b) {
    __atomic_fetch_or(&longs[1], a & 9, __ATOMIC_RELAXED);
    return __atomic_fetch_add(&words[5], a, __ATOMIC_SEQ_CST) + __atomic_exchange_n(&halves[1], b, __ATOMIC_ACQUIRE) +
           __sync_val_compare_and_swap(&bytes[0], a, b) + __sync_val_compare_and_swap(&pair, a, b);
}
u64 (*routines[])(u64, u64) = {sums, products, funnel};
NOINLINE u64 dispatched(u64 a, u64 b) {
    switch (a % 5) {
    case 0: return routines[b & 1](a, b) + 1;
    case 1: return funnel(b, a) + 2;
    case 2: return sums(b, b) * 3;
    case 3: return bits(b, a) ^ 4;
    case 4: return scans(b, a) - 5;
    }
    return 0;
}

int main(void) {
    FOR_PAIRS("element", note(element(words, a & 3)));
    FOR_PAIRS("negative_sum", note(negative_sum(a, b, 7)));
    FOR_PAIRS("wide_sum", note_u128(wide_sum((wide)a << 64 | b, (wide)b << 64 | b)));
    FOR_PAIRS("wide_order", note(wide_order((wide)(a & 1) << 64 | b, (wide)(b & 1) << 64 | a)));
    FOR_PAIRS("digits", note(digits(a, b >> 1 | 1)));
    FOR_PAIRS("in_memory", in_memory(a, b), note(longs[0] + halves[0] + words[3]));
    TRY(sums);
    TRY(from_memory);
    TRY(products);
    TRY(funnel);
    TRY(bits);
    TRY(scans);
    TRY(atomics);
    TRY(dispatched);
    return 0;
}
