/* Calls in tail position: some must become jumps, some may, and some must not. */
// build:
// build required: -DREQUIRED
#include "values.h"

#define TEN(T) T a, T b, T c, T d, T e, T f, T g, T h, T i, T j

NOINLINE u64 two(u64 a, u64 b) { return mix(a, b); }
NOINLINE u64 ten(TEN(u64)) { return mix(mix(mix(a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g, h), i), j); }

#ifdef REQUIRED
#define JUMP __attribute__((musttail)) return

/* As calls, these would overflow the stack. */
NOINLINE u64 pong(u64 left, u64 x);
NOINLINE u64 ping(u64 left, u64 x) {
    if (!left) return x;
    JUMP pong(left - 1, x * 3);
}
NOINLINE u64 pong(u64 left, u64 x) { JUMP OPAQUE(&ping)(left, x + left); }

NOINLINE u64 exchange(TEN(u64)) { JUMP ten(j, a, b, c, d, e, f, g, i + 1, h); }
NOINLINE u64 cross(TEN(u64)) { JUMP exchange(a, b, c, d, e, f, g, h, j, i); }

int main(void) {
    note(ping(OPAQUE(2000000u), 1));
    report("deep");
    FOR_PAIRS("stack_arguments", note(cross(a, b, 1, 2, 3, 4, 5, 6, ~a, b + 9)));
    return 0;
}
#else
NOINLINE u64 swapped(u64 a, u64 b) { return two(b, a); }
NOINLINE u64 indirect(u64 a, u64 b) { return OPAQUE(&two)(a + 1, b); }

/* The target must not sit in a register that the epilogue restores. */
NOINLINE u64 after_a_call(u64 a, u64 b) {
    u64 (*target)(u64, u64) = OPAQUE(a < b ? two : swapped);
    return target(two(a, a), b);
}

NOINLINE u64 needs_more_stack(u64 a, u64 b) { return ten(a, b, 1, 2, 3, 4, 5, 6, b, a); }

/* The outgoing stack arguments take the places of the incoming ones. */
NOINLINE u64 exchange(TEN(u64)) { return ten(a, b, c, d, e, f, g, h, j, i); }
NOINLINE u64 reuses_stack(u64 a, u64 b) { return exchange(1, 2, 3, 4, 5, 6, 7, 8, a, b) + 1; }

NOINLINE u32 word(u64 a) { return (u32)OPAQUE(a); }
NOINLINE u64 extends_result(u64 a, u64 b) { return word(a + b); }
NOINLINE u64 ignores_result(u64 a, u64 b) { return word(a), b; }

NOINLINE u64 load(const u64 *p) { return OPAQUE(*p) + OPAQUE(1); }
NOINLINE u64 lends_its_frame(u64 a, u64 b) { return load(&(u64){a ^ b}); }

NOINLINE five_longs large(u64 a) { return make_five_longs(a); }
NOINLINE five_longs forward_large(u64 a) { return large(a + 1); }
NOINLINE two_doubles pair(double a, double b) { return (two_doubles){{b, a + b}}; }
NOINLINE two_doubles forward_pair(double a, double b) { return pair(b, a); }
NOINLINE u64 aggregate_results(u64 a, u64 b) {
    return hash_five_longs(forward_large(a)) + hash_two_doubles(forward_pair(make_double(a), make_double(b)));
}

int main(void) {
    TRY(swapped);
    TRY(indirect);
    TRY(after_a_call);
    TRY(needs_more_stack);
    TRY(reuses_stack);
    TRY(extends_result);
    TRY(ignores_result);
    TRY(lends_its_frame);
    TRY(aggregate_results);
    return 0;
}
#endif
