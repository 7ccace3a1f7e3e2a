/* Intrinsics that only advise, and so must leave the results alone. */
#include "digest.h"

_Alignas(32) u64 table[8] = {3, 1, 4, 1, 5, 9, 2, 6};

NOINLINE u64 assumptions(u64 a, u64 b) {
    u64 index = OPAQUE(a % 8);
    __builtin_assume(index < 8);
    const u64 *aligned = __builtin_assume_aligned(OPAQUE(&table[0]), 32);
    if (index > 7) __builtin_unreachable();
    return aligned[index] + b;
}

NOINLINE u64 expectations(u64 a, u64 b) {
    if (__builtin_expect(a < b, 0)) note(a);
    if (__builtin_expect_with_probability(a & 1, 1, 0.8)) note(b);
    return __builtin_unpredictable(a == b) ? 1 : (u64)__builtin_expect((long)(b & 0xff), 5);
}

NOINLINE u64 prefetches(u64 a, u64 b) {
    __builtin_prefetch(table), __builtin_prefetch(table + a % 8, 1), __builtin_prefetch((char *)table + 3, 0, 0);
    __builtin_prefetch(table + 4, 1, 1), __builtin_prefetch(&b, 0, 2);
    return table[a % 8] ^ b;
}

static inline void add_twice(u64 *restrict to, const u64 *restrict from) { *to += *from, *to += *from; }

/* Inlining a function with restrict parameters declares a scope. */
NOINLINE u64 alias_scopes(u64 a, u64 b) {
    add_twice(OPAQUE(&a), OPAQUE(&b));
    return a;
}

/* Without optimization, these stay in the IR for the back end to answer. */
NOINLINE u64 questions(u64 a, u64 b) {
    return a + (u64)__builtin_constant_p(b) + (u64)(__builtin_object_size(OPAQUE(&table[0]), 0) == (size_t)-1);
}

u64 unlowered_expectations(u64, u64);

int main(void) {
    TRY(unlowered_expectations);
    TRY(assumptions);
    TRY(expectations);
    TRY(prefetches);
    TRY(alias_scopes);
    TRY(questions);
    return 0;
}
