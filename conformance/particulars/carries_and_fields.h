/* Carries, overflows, fields of bits, and operands in memory. */
#pragma once

#include "digest.h"

static struct { s64 wide; s32 word; s16 half; u8 byte; double real; } cells[4];
static s32 counter;
s16 bound = -300;

NOINLINE u64 overflows(u64 a, u64 b) {
    s64 sum;
    s32 less;
    u64 carried;
    u32 borrowed;
    u64 flags = __builtin_add_overflow((s64)a, (s64)b, &sum) + 2 * __builtin_sub_overflow((s32)a, 40000, &less);
    flags += 4 * __builtin_add_overflow(a, (u64)-3, &carried) + 8 * __builtin_sub_overflow((u32)a, (u32)b, &borrowed);
    return note(sum), note(less), note(carried), note(borrowed), flags;
}
NOINLINE u64 double_words(u64 a, u64 b) {
    u128 x = (u128)a << 64 | b, y = (u128)b << 64 | a * 3;
    return note_u128(x + y), note_u128(x - y), (x < y) + 2 * ((s128)x < (s128)y);
}
NOINLINE u64 long_fields(u64 a, u64 b) { return ((a & ~0xff00ull) | (b << 8 & 0xff00)) ^ (b & 0xf00000000000000f) ^ ((a & 0xffff0000ffffffff) | 0x123400000000); }
NOINLINE u64 word_fields(u32 a, u32 b) { return ((a & ~0x70u) | (b >> 9 & 0x70)) + (u64)(a << 5) + (b ^ a >> 3) + (a & 0xe0000007); }
NOINLINE u64 shifts(u64 a, u32 b) { return a << ((b + 15) & 63) ^ (u32)a >> (b & 31); }
NOINLINE u64 quotients(s64 a, s64 b) { return a / 8 + (s32)b / 4 + (b > 0 ? a / b ^ a % b : 0); }
NOINLINE s64 narrow_truths(s32 a, s32 b) { return -(s64)(a < b) + 2 * (a >= b + 1ll) + 4 * (a == b); }
NOINLINE s64 byte_truths(u8 a, u8 b) { return -(s64)(a <= b); }
NOINLINE u64 counts(u64 a, u32 b) { return __builtin_popcountll(a) + 100 * __builtin_popcount(b) + 10000 * __builtin_ctzll(a | 1ull << 60); }
NOINLINE u64 swapped(u64 a, u64 b) { return cells[0].wide = __builtin_bswap64(a), cells[1].half = __builtin_bswap16(b), __builtin_bswap64(a + b); }

NOINLINE void count(s64 *wide, u8 *byte) { *wide += 3, *byte ^= 0x81, counter += 1; }
NOINLINE void keep_if(s32 *word, s32 x, u32 limit) { s32 old = *word; *word = limit < 42 ? old : x; }
NOINLINE u64 in_memory(u64 a, u64 b) {
    __auto_type cell = &cells[a % 4];
    count(&cells[b % 4].wide, &cells[b % 4].byte);
    keep_if(&cell->word, a, b);
    cell->real = cells[b % 4].real * 0.5 + (s32)a;
    note_double(cell->real);
    return (a + cell->word) * (cell->byte > 100) + ((s32)b - cell->half) + ((s64)b < bound) + (cell->wide == 6) + counter;
}

int main(void) {
    TRY(overflows);
    TRY(double_words);
    TRY(long_fields);
    TRY(word_fields);
    TRY(shifts);
    TRY(quotients);
    TRY(narrow_truths);
    TRY(byte_truths);
    TRY(counts);
    TRY(swapped);
    TRY(in_memory);
    return 0;
}
