/* `long double` in conversions, memory and calls. A value that stayed on the x87's stack would fill it. */
// build: hosted
// build sse3: hosted -msse3
// selects: rfp80 LD_Fp080 LD_Fp180 LD_Fp32m80 ST_Fp80m64 ILD_Fp64m80 MUL_Fp80m64 SUBR_Fp80m32 DIVR_Fp80m64

#include <stdarg.h>

#include "digest.h"

typedef long double F;
typedef _Complex long double complex;
typedef unsigned _BitInt(200) u200;
typedef _BitInt(200) s200;
typedef F pair __attribute__((vector_size(32)));

HELPER u64 bits(F x) { return x == x ? note_bytes(&x, 10), 0 : 1; }

/* A number of up to 64 digits, of either sign and many sizes. */
NOINLINE F of(u64 a, u64 b) { return __builtin_ldexpl(b & 1 ? -(F)a : (F)a, (int)(b % 211) - 70); }

#define TO(T, LEAST, LIMIT) \
    NOINLINE u64 to_##T(u64 a, u64 b) { \
        F x = of(a, b); \
        T whole = x > (LEAST) && x < (LIMIT) ? (T)x : 7; \
        return note((u64)(whole / 0x10000 / 0x10000 / 0x10000 / 0x10000)), (u64)whole; \
    }
/* llc, which is the oracle, takes the top bit of a `u200` for a sign. */
#define FROM(T) \
    NOINLINE u64 from_##T(u64 a, u64 b) { \
        T whole = (u200)b << 136 | (u200)b << 64 | a; \
        return bits((F)OPAQUE(whole >> _Generic(whole, u200: 1, default: 0))); \
    }
#define INTEGERS(X) \
    X(s8, -0x1p7L, 0x1p7L) X(u8, -1, 0x1p8L) X(s16, -0x1p15L, 0x1p15L) X(u16, -1, 0x1p16L) \
    X(s32, -0x1p31L, 0x1p31L) X(u32, -1, 0x1p32L) X(s64, -0x1p63L, 0x1p63L) X(u64, -1, 0x1p64L) \
    X(s128, -0x1p127L, 0x1p127L) X(u128, -1, 0x1p128L) X(s200, -0x1p199L, 0x1p199L) X(u200, -1, 0x1p200L)
#define DEFINE(T, LEAST, LIMIT) TO(T, LEAST, LIMIT) FROM(T)
INTEGERS(DEFINE)

NOINLINE u64 floats(u64 a, u64 b) {
    F x = of(a, b) / 3;
    bits(OPAQUE((_Float16)x)), bits(OPAQUE((float)x)), bits(OPAQUE((double)x));
    return bits((F)(OPAQUE((__float128)x) / 7));
}

float single = 0.3f, addend = 7;
double doubles[2] = {-1e30, 0};
s64 whole;
NOINLINE F with_memory(F x) { return doubles[0] / (single - x * doubles[0]) + addend; }
NOINLINE F from_memory(void) { return (F)whole * 0.1L + 1; }
NOINLINE F from_single(void) { return single; }
NOINLINE void to_memory(F x) { doubles[1] = x, whole = x > -1e18 && x < 1e18 ? x : 0; }
NOINLINE u64 memory(u64 a, u64 b) {
    to_memory(with_memory(of(a, b)));
    return note_double(doubles[1]), bits(from_single() + from_memory());
}

NOINLINE u64 constants(u64 a, u64 b) {
    F x = of(a, b);
    bits(0), bits(-0.0L), bits(1), bits(-1), bits(0x1p-1074L), bits(0x1p1024L), bits(__LDBL_DENORM_MIN__);
    return bits(-__builtin_infl()), bits(2.5L - x), bits(x / 10), bits(3 / x), bits(x * __LDBL_MAX__);
}

NOINLINE u64 library(u64 a, u64 b) {
    F x = of(a, b), part;
    int exponent;
    bits(__builtin_frexpl(x, &exponent)), bits(__builtin_modfl(x, &part)), bits(part);
    bits(__builtin_powil(x, (int)(b % 7) - 3)), bits(__builtin_fmodl(x, 0.7L)), bits(__builtin_sinl(x));
    return exponent + (x > -1e18 && x < 1e18 ? __builtin_llrintl(x) ^ __builtin_lroundl(x / 3) : 0);
}

NOINLINE u64 as_bits(u64 a, u64 b) {
    union { F value; u128 bits; } both = {of(a, b)};
    both.bits ^= (u128)(b & 0xff) << 64 | (a >> 1);
    return bits(both.value) + __builtin_isfpclass(of(a, b) * 0x1p-16380L, 0x90);
}

/* More values than the stack holds, alive across calls and around a loop. */
NOINLINE u64 crowded(u64 a, u64 b) {
    F x0 = of(a, b), x1 = x0 + 1, x2 = x1 * 3, x3 = x2 - 5, x4 = x3 / 7, x5 = -x4, x6 = x5 + x0, x7 = x6 * x1, x8 = 2;
    for (u64 round = 0; round < b % 5; round++) {
        F first = a >> round & 1 ? of(b, round) : x0;
        x0 = x1 + x8, x1 = x2 - x7, x2 = x3 * 0.5L, x3 = x4, x4 = x5 + first, x5 = x6, x6 = x7 / 3, x7 = x8, x8 = first;
    }
    return bits(x0), bits(x1), bits(x2), bits(x3), bits(x4), bits(x5), bits(x6), bits(x7), bits(x8);
}

static volatile u64 calls;
NOINLINE F counted(u64 a) { return calls += a; }
NOINLINE complex turned(u64 a, u64 b) { return calls++, __builtin_complex(of(b, a), of(a, b)); }
/* A jump to the callee would leave its result to a caller that expects none. */
NOINLINE void drop_one(u64 a) { counted(a); }
NOINLINE void drop_two(u64 a, u64 b) { turned(a, b); }
NOINLINE F pass_on(u64 a) { __attribute__((musttail)) return counted(a + 1); }
NOINLINE u64 results(u64 a, u64 b) {
    drop_one(a), drop_two(a, b), counted(b), turned(a, b);
    bits(__real__ turned(a, b)), bits(__imag__ turned(a, b)), bits(pass_on(a));
    complex product = turned(a, b) * turned(b, a);
    return bits(__real__ product), bits(__imag__ product);
}

struct wrapped { F value; };
NOINLINE struct wrapped weigh(int first, struct wrapped start, ...) {
    va_list list;
    va_start(list, start);
    for (int i = 0; i < 7; i++) start.value = start.value * va_arg(list, int) + va_arg(list, F);
    va_end(list);
    return start.value -= first, start;
}
NOINLINE u64 arguments(u64 a, u64 b) {
    F x = of(a, b), y = of(b, a);
    return bits(weigh(a, (struct wrapped){x}, 1, x, 2, y, 3, -x, 4, 0.1L, 5, y, 6, x, 7, 1.0L).value);
}

NOINLINE u64 vectors(u64 a, u64 b) {
    pair both = {of(a, b), of(b, a)};
    pair result = OPAQUE(both) * both - 1;
    return bits(result[a & 1]);
}

#define RUN(T, LEAST, LIMIT) TRY(to_##T); TRY(from_##T);

int main(void) {
    INTEGERS(RUN)
    TRY(floats);
    TRY(memory);
    TRY(constants);
    TRY(library);
    TRY(as_bits);
    TRY(crowded);
    TRY(results);
    TRY(arguments);
    TRY(vectors);
    return 0;
}
