/* What the three parts of a program of signatures share, and the part that runs it.

   A caller passes the members of `sent`, and its callee stores them in `received`. The result goes
   the other way. So neither side does more than move values, and the driver judges them. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

enum { VALUE_BYTES = 1 << 16, VALUE_ALIGN = 512 };
/* The x87's format leaves the rest of its size unspecified. */
#define LONG_DOUBLE_BYTES (__LDBL_MANT_DIG__ == 64 ? 10 : sizeof(long double))
/* As arrays, they would crash llc's merging of Hexagon's long constants. */
extern unsigned char *const sent, *const received;

/* A callee may write to its copy of an argument, and its caller must not see that. */
#define SPOIL(argument) \
    if (sizeof argument > 16) *(volatile unsigned char *)&argument = 0xff

#ifdef DRIVER
#include <stdio.h>
#include <string.h>

static _Alignas(VALUE_ALIGN) unsigned char both[2][VALUE_BYTES];
unsigned char *const sent = both[0], *const received = both[1];

/* Bytes of one value that are no padding. A narrow integer lies in a `long long`, which shows how
   it was extended, and its size counts bits. */
struct span {
    unsigned char value;
    enum { BYTES, TRUTH, SIGNED, UNSIGNED } kind : 8;
    unsigned short offset, size;
};

struct signature {
    void (*caller)(void);
    const struct span *spans;
    unsigned span_count, size;
};

extern const struct signature signatures[];
extern const unsigned signature_count;

static unsigned char original[VALUE_BYTES];

/* With bit 6 of each byte clear, no float is a NaN, whose bits a move may change. */
static void fill(const struct signature *signature) {
    static unsigned state = 1;
    for (unsigned i = 0; i < signature->size; i++) {
        state = state * 1664525 + 1013904223;
        original[i] = state >> 24 & ~0x40;
    }
    for (unsigned i = 0; i < signature->span_count; i++)
        if (signature->spans[i].kind == TRUTH) original[signature->spans[i].offset] &= 1;
    memcpy(sent, original, signature->size);
    memset(received, 0xff, signature->size);
}

static int has_arrived(struct span span) {
    if (span.kind == BYTES || span.kind == TRUTH)
        return !memcmp(original + span.offset, received + span.offset, span.size) &&
               !memcmp(original + span.offset, sent + span.offset, span.size);
    unsigned long long whole, extended, top = 1ull << (span.size - 1);
    memcpy(&whole, original + span.offset, sizeof whole);
    memcpy(&extended, received + span.offset, sizeof extended);
    whole &= 2 * top - 1;
    return extended == (span.kind == SIGNED ? (whole ^ top) - top : whole);
}

/* Whether an over-aligned argument is found can depend on where the stack is. */
__attribute__((noinline)) static void call_below(unsigned bytes, void (*caller)(void)) {
    volatile char *gap = __builtin_alloca(bytes);
    gap[0] = 0;
    caller();
    gap[0] = 1;
}

/* The first value that does not arrive, or -1. */
static int first_wrong(const struct signature *signature) {
    for (unsigned gap = 8; gap <= 64; gap += 8) {
        fill(signature);
        call_below(gap, signature->caller);
        for (unsigned i = 0; i < signature->span_count; i++)
            if (!has_arrived(signature->spans[i])) return signature->spans[i].value;
    }
    return -1;
}

/* Skips one signature for each byte of the input, and prints a line for each of the others. */
int main(void) {
    unsigned next = 0;
    while (getchar() >= 0) next++;
    for (; next < signature_count; next++) printf("%d\n", first_wrong(&signatures[next]));
    return 0;
}
#endif
