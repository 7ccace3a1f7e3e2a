/* Inline assembly with an empty template. */
#include "digest.h"

#define HIDE(x) __asm__("" : "+r"(x))

u64 cell;

NOINLINE u64 tied(u64 a, u64 b) {
    u64 copy = a;
    HIDE(copy);
    return (copy + b) ^ a;
}

NOINLINE u64 tied_narrow(u64 a, u64 b) {
    u8 byte = (u8)a;
    s16 half = (s16)b;
    u32 word = (u32)(a + b);
    HIDE(byte);
    HIDE(half);
    HIDE(word);
    return (u64)byte + (u64)half + word;
}

NOINLINE u64 tied_by_number(u64 a, u64 b) {
    u64 first, second, constant;
    __asm__("" : "=r"(first), "=r"(second) : "1"(a), "0"(b));
    __asm__ volatile("" : "=r"(constant) : "0"(42ull));
    return first * 3 + second + constant;
}

NOINLINE u64 tied_pointers(u64 a, u64 b) {
    u64 *local = &a, *global = &cell;
    __asm__("" : "+r"(local), "+&r"(global), "+r"(b));
    *global = b;
    return *local - cell;
}

NOINLINE u64 only_inputs(u64 a, u64 b) {
    __asm__ volatile("" : : "r"(a + b), "r"(&a) : "memory");
    __asm__ volatile("");
    return a - b;
}

NOINLINE u64 clobbers(u64 a, u64 b) {
    u64 before = cell, chosen = a < b ? a : 7;
    cell = chosen;
    __asm__ volatile("" : : : "memory", "cc");
    return before + (a < b ? cell : b);
}

NOINLINE u64 in_a_loop(u64 a, u64 b) {
    for (u32 i = 0; i < b % 8; i++) {
        a = a * 5 + i;
        HIDE(a);
    }
    return a;
}

/* llc cannot finish a jump table in a function that holds assembly. */
NOINLINE u64 with_a_dense_switch(u64 a, u64 b) {
    HIDE(a);
    switch (a % 16) {
#define CASE(k) \
    case k: \
        note(b + k); \
        return b << k;
        CASE(0) CASE(1) CASE(2) CASE(3) CASE(4) CASE(5) CASE(6) CASE(7) CASE(8) CASE(9) CASE(10) CASE(11)
    case 12: __asm__ volatile("" : : : "memory"); return cell;
    }
    return 0;
}

int main(void) {
    TRY(tied);
    TRY(tied_narrow);
    TRY(tied_by_number);
    TRY(tied_pointers);
    TRY(only_inputs);
    TRY(clobbers);
    TRY(in_a_loop);
    TRY(with_a_dense_switch);
    return 0;
}
