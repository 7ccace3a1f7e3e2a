/* Functions that return twice. */
// build: hosted
#include <setjmp.h>

#include "digest.h"

static jmp_buf outer, inner;

NOINLINE void jump(jmp_buf to, u32 depth, int value) {
    if (!depth) longjmp(to, value);
    jump(to, depth - 1, value);
    note(0xbad);
}

NOINLINE u64 counts_returns(u64 a, u64 b) {
    volatile u32 rounds = 0;
    if (setjmp(outer) < 3) jump(outer, a % 4, (int)++rounds);
    return a * rounds + b;
}

NOINLINE u64 nested(u64 a, u64 b) {
    switch (setjmp(outer)) {
    case 0:
        if (!setjmp(inner)) jump(inner, 2, 1);
        jump(outer, 1, 1 + (int)(a & 1));
        return 0;
    case 1: return a;
    default: return b;
    }
}

/* Each `kept` value is spilled and looks dead on the path that jumps, but its slot must not be
   given to a `passing` one. */
#define SIXTEEN(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
NOINLINE u64 spill_slots(u64 a, u64 b) {
#define KEEP(i) const u64 kept##i = OPAQUE(a + i);
#define PASS(i) const u64 passing##i = OPAQUE(b * i);
#define NOTE_KEPT(i) note(kept##i);
#define NOTE_PASSING(i) note(passing##i);
    SIXTEEN(KEEP)
    if (!setjmp(outer)) {
        SIXTEEN(PASS)
        SIXTEEN(NOTE_PASSING)
        longjmp(outer, 1);
    }
    SIXTEEN(NOTE_KEPT)
    return 0;
}

NOINLINE u64 with_dynamic_frame(u64 a, u64 b) {
    volatile u64 array[1 + a % 5];
    array[a % 5] = b;
    if (!setjmp(outer)) array[a % 5] += 3, jump(outer, 3, 1);
    return array[a % 5];
}

int main(void) {
    TRY(counts_returns);
    TRY(nested);
    TRY(spill_slots);
    TRY(with_dynamic_frame);
    return 0;
}
