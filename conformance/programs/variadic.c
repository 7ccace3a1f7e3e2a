/* Variadic calls and definitions, to and from code that clang compiled. */
// build: peer
#include <stdarg.h>

#include "values.h"

/* Each value is followed by an int and a double, until all kinds of register have run out. */
#define DEFINE(T) \
    u64 THEIRS(list_##T)(u32, va_list), THEIRS(sum_##T)(u32, ...), THEIRS(call_##T)(u64, u64); \
    NOINLINE u64 OURS(list_##T)(u32 count, va_list list) { \
        u64 hash = 0; \
        while (count--) { \
            hash = mix(hash, hash_##T(va_arg(list, T))); \
            hash = mix(hash, (u64)va_arg(list, int)); \
            hash = mix(hash, hash_double(va_arg(list, double))); \
        } \
        return hash; \
    } \
    u64 OURS(sum_##T)(u32 count, ...) { \
        va_list list, copy; \
        va_start(list, count); \
        va_copy(copy, list); \
        u64 ours = OURS(list_##T)(count, list), theirs = THEIRS(list_##T)(count, copy); \
        va_end(list), va_end(copy); \
        return mix(ours, theirs); \
    } \
    u64 OURS(call_##T)(u64 x, u64 y) { \
        T a = make_##T(x), b = make_##T(y); \
        double d = make_double(y); \
        return THEIRS(sum_##T)(0) + OPAQUE(&THEIRS(sum_##T))(1, a, (s8)y, make_float(x)) + \
               THEIRS(sum_##T)(9, a, 1, d, b, -2, 0.5, a, 3, d, b, 4, 1.5, b, 5, d, a, 6, 2.5, a, 7, d, b, (int)x, 3.5, a, 9, d); \
    }

UNPROMOTED_TYPES(DEFINE)

#define MANY 1, 2.0, 3, 4.0, 5, 6.0, 7, 8.0, 9, 10.0, 11, 12.0, 13, 14.0, 15, 16.0, 17, 18.0
#define REST(last) \
    va_list list; \
    va_start(list, last); \
    for (u32 i = 0; i < 9; i++) { \
        hash = mix(hash, (u64)va_arg(list, int)); \
        hash = mix(hash, hash_double(va_arg(list, double))); \
    } \
    va_end(list); \
    return hash

/* Named parameters that take some registers, all of them, or part of the stack too. */
u64 THEIRS(after_floats)(u64, float, double, ...);
u64 OURS(after_floats)(u64 hash, float a, double b, ...) {
    hash += hash_float(a) + hash_double(b);
    REST(b);
}

u64 THEIRS(after_all_registers)(two_longs, two_longs, two_longs, two_longs, four_doubles, four_doubles, ...);
u64 OURS(after_all_registers)(two_longs a, two_longs b, two_longs c, two_longs d, four_doubles e, four_doubles f, ...) {
    u64 hash = a.items[0] + b.items[1] + c.items[0] + d.items[1] + hash_four_doubles(e) + hash_double(f.items[3]);
    REST(f);
}

u64 THEIRS(after_stack)(two_longs, two_longs, two_longs, two_longs, u8, int, ...);
u64 OURS(after_stack)(two_longs a, two_longs b, two_longs c, two_longs d, u8 e, int f, ...) {
    u64 hash = mix(a.items[0] + b.items[1] + c.items[0] + d.items[1] + e, (u64)f);
    REST(f);
}

five_longs THEIRS(large_result)(int, ...);
five_longs OURS(large_result)(int first, ...) {
    va_list list;
    u64 hash = (u64)first;
    for (u32 round = 0; round < 2; round++) {
        va_start(list, first);
        hash = mix(hash, va_arg(list, u64));
        va_end(list);
    }
    return make_five_longs(hash);
}

u64 THEIRS(call_named)(u64, u64);
u64 OURS(call_named)(u64 x, u64 y) {
    two_longs a = make_two_longs(x), b = make_two_longs(y);
    u64 hash = THEIRS(after_floats)(x, make_float(x), make_double(y), MANY);
    hash = mix(hash, THEIRS(after_all_registers)(a, b, b, a, make_four_doubles(x), make_four_doubles(y), MANY));
    hash = mix(hash, THEIRS(after_stack)(a, b, b, a, (u8)x, (int)y, MANY));
    return mix(hash, hash_five_longs(THEIRS(large_result)((int)x, y)));
}

#ifndef PEER
#define RUN(T) TRY(isel_call_##T); TRY(clang_call_##T);

/* On Hexagon, a struct on the stack takes at least eight bytes, but clang's `va_arg` reads a shorter one as four. */
#ifdef __hexagon__
#define RUN_IF_READABLE(T) if (sizeof(T) != 3) { RUN(T) }
#else
#define RUN_IF_READABLE RUN
#endif

int main(void) {
    UNPROMOTED_TYPES(RUN_IF_READABLE)
    RUN(named)
    return 0;
}
#endif
