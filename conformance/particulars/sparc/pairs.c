/* Register windows, and pairs of integer and of float registers. */
// selects: i0 o0 intpair REG_SEQUENCE LDDri STDri sub_even sub_odd lowdfpregs FNEGS FADDD

#include "digest.h"

typedef u32 two_words __attribute__((vector_size(8)));

u64 cell;

NOINLINE void put(u64 *to, u64 x) { *to = x; }
NOINLINE u64 get(u64 *from) { return *from; }
NOINLINE double negate(double x) { return -x; }
NOINLINE u64 deep(u32 a, u32 b) { return a % 40 ? deep(a - 1, 3 * b + 1) * 5 ^ b : b; }
NOINLINE u64 through_memory(u64 a, u64 b) { put(&cell, a + b); return get(&cell) ^ a; }
NOINLINE u64 lanes(u32 a, u32 b) { volatile two_words v = {a, b}; two_words w = v; return w[0] - 3 * w[1]; }
NOINLINE u64 negated(u32 a, u32 b) { note_double(negate(a) + b); return 0; }

int main(void) {
    TRY(deep);
    TRY(through_memory);
    TRY(lanes);
    TRY(negated);
    return 0;
}
