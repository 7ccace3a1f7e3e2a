/* Bit fields. Clang reads a packed run of them as one integer, of an odd or a very large width. */
#include "digest.h"

#define PACKED __attribute__((packed))

#define SHAPES(X) \
    X(byte, PACKED, u8, s8, 1, 3, 2, 2) \
    X(word, , u32, s32, 5, 11, 1, 15) \
    X(doubleword, , u64, s64, 31, 2, 30, 1) \
    X(bits_24, PACKED, u32, s32, 7, 9, 3, 5) \
    X(bits_40, PACKED, u32, s32, 3, 31, 5, 1) \
    X(bits_56, PACKED, u32, s32, 13, 17, 19, 7) \
    X(bits_72, PACKED, u64, s64, 1, 64, 5, 2) \
    X(bits_104, PACKED, u64, s64, 29, 33, 39, 3) \
    X(bits_128, PACKED, u64, s64, 3, 63, 60, 2) \
    X(bits_136, PACKED, u64, s64, 35, 55, 41, 5) \
    X(bits_200, PACKED, u64, s64, 63, 62, 61, 14) \
    X(bits_248, PACKED, u64, s64, 57, 64, 64, 63)

/* The guards show a store that is wider than the fields. */
#define DEFINE(name, packing, U, S, A, B, C, D) \
    struct packing name { U a : A; S b : B; U c : C; S d : D; }; \
    struct { u8 before; struct name fields; u8 after[16]; } name##_memory = {0xa5, {1, -1, 1, -1}, {0x5a, 0xc3}}; \
    NOINLINE void note_##name(const struct name *p) { note(p->a), note((u64)p->b), note(p->c), note((u64)p->d); } \
    NOINLINE void set_##name(struct name *p, u64 x, u64 y) { p->b = (S)x, p->c = (U)y; } \
    NOINLINE void update_##name(struct name *p, u64 x) { p->a += (U)x, p->d ^= (S)x, p->c >>= 1; } \
    NOINLINE int compare_##name(const struct name *p) { return (p->b < 0) + 2 * (p->c == 1) + 4 * (p->b > p->d); } \
    NOINLINE struct name copy_##name(struct name s) { return s.a = ~s.a, s; } \
    NOINLINE void touch_##name(volatile struct name *p) { p->d = (S)p->a, p->b = ~p->b; } \
    NOINLINE void try_##name(u64 x, u64 y) { \
        struct name *p = &name##_memory.fields; \
        set_##name(p, x, y), note_##name(p); \
        update_##name(p, x ^ y >> 7), note_##name(p); \
        note((u64)compare_##name(p)); \
        *p = copy_##name(*p), note_##name(p); \
        touch_##name(p), note_##name(p); \
        note(name##_memory.before), note_bytes(name##_memory.after, 16); \
    }

#define RUN(name, ...) FOR_PAIRS(#name, try_##name(a, b));

SHAPES(DEFINE)

int main(void) {
    SHAPES(RUN)
    return 0;
}
