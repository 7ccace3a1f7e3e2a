/* `long double` needs no library. */
// selects: fp128bit AXBR SXBR MXBR DXBR CXBR LEXBR LDXBR LXEBR LXDBR CXGBR CGXBR SelectF128

#include "digest.h"

typedef long double quad;
struct row { u64 before; quad values[300]; } table;

NOINLINE quad of(u64 a) { return (quad)(s64)a / 7 + (u32)a; }
NOINLINE quad blend(quad a, quad b) { return a < b ? a * b - 0.1L : -__builtin_fabsl(a) + b; }
NOINLINE quad pick(u64 which, quad a, quad b) { return which & 1 ? a : b; }

static u64 bits(quad x) { return note_bytes(&x, sizeof x), 0; }

NOINLINE u64 arithmetic(u64 a, u64 b) { return bits(blend(of(a), of(b))); }
NOINLINE u64 choice(u64 a, u64 b) { return bits(pick(a, of(a), b)) + (of(a) != of(b)); }
NOINLINE u64 integers(u64 a, u64 b) { return (s64)(of(a) / 2) ^ (u32)(of(b & 0xffffff) * 3); }
NOINLINE u64 narrow(u64 a, u64 b) { return bits((quad)(float)of(a) + (double)of(b)); }
NOINLINE u64 far(u64 a, u64 b) { return table.values[a % 300] = of(b), bits(table.values[299]); }
NOINLINE u64 as_bits(u64 a, u64 b) {
    union { quad value; u128 bits; } both = {of(a)};
    both.bits ^= b >> 8;
    return bits(__builtin_copysignl(both.value * 2, of(b)));
}

int main(void) {
    TRY(arithmetic);
    TRY(choice);
    TRY(integers);
    TRY(narrow);
    TRY(far);
    TRY(as_bits);
    return 0;
}
