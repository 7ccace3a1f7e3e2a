/* Static, over-aligned and dynamic stack objects. */
#include "digest.h"

NOINLINE void fill(void *bytes, size_t size, u64 seed) {
    for (size_t i = 0; i < size; i++) ((u8 *)bytes)[i] = (u8)(seed >> i % 57) + (u8)i;
}

NOINLINE void note_alignment(void *address, uintptr_t alignment) { note(OPAQUE((uintptr_t)address) % alignment); }

/* Enough arguments to go on the stack, next to whatever was allocated last. */
NOINLINE u64 twelve(u64 a, u64 b, u64 c, u64 d, u64 e, u64 f, u64 g, u64 h, u64 i, u64 j, u64 k, u64 l) {
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j + 11 * k + 12 * l;
}
#define CALL(a, b) twelve(a, b, 1, 2, 3, 4, 5, 6, a, b, a ^ b, 7)

#define FILL(object, seed) fill(&object, sizeof object, seed)
#define NOTE(object) note_bytes(&object, sizeof object)

NOINLINE u64 mixed_objects(u64 a, u64 b) {
    u8 byte, odd[7];
    u16 half;
    u64 words[3];
    FILL(byte, a), FILL(words, b), FILL(odd, a ^ b), FILL(half, b);
    odd[b % 7] += (u8)words[a % 3];
    NOTE(byte), NOTE(words), NOTE(odd), NOTE(half);
    note_alignment(words, _Alignof(u64));
    return half;
}

NOINLINE u64 over_aligned(u64 a, u64 b) {
    u8 small;
    _Alignas(64) u8 line[40];
    _Alignas(4096) u32 page[3];
    FILL(small, a), FILL(line, b), FILL(page, a);
    note_alignment(line, 64), note_alignment(page, 4096);
    note(CALL(a, b));
    NOTE(small), NOTE(line);
    return page[b % 3];
}

NOINLINE u64 large_frame(u64 a, u64 b) {
    volatile u64 near = a;
    volatile u8 far[70000];
    volatile u16 other = (u16)b;
    far[0] = 1, far[4097] = (u8)a, far[69999] = (u8)b, far[5 + a % 4000] = 9;
    return near + other + far[0] + far[4097] + far[69999] + far[5 + a % 4000] + CALL(a, b);
}

/* The scopes have lifetime markers, and the outer object must outlive both. */
NOINLINE u64 scopes(u64 a, u64 b) {
    u64 outer[2];
    FILL(outer, a);
    if (a < b) {
        u32 first[9];
        FILL(first, b), NOTE(first);
    }
    {
        u8 second[33];
        FILL(second, a + b), NOTE(second);
    }
    return outer[b & 1];
}

NOINLINE u64 dynamic(u64 a, u64 b) {
    u32 fixed;
    size_t size = a % 50, count = 1 + b % 9;
    u8 *bytes = __builtin_alloca(size);
    u8 triples[count][3];
    FILL(fixed, a), fill(bytes, size, b), FILL(triples, a);
    note(CALL(a, b));
    note_alignment(bytes, 8), note_bytes(bytes, size), NOTE(triples);
    return fixed;
}

NOINLINE u64 dynamic_and_over_aligned(u64 a, u64 b) {
    _Alignas(128) u8 fixed[5];
    size_t size = a % 70;
    u8 *first = __builtin_alloca_with_align(size, 256 * 8), *second = __builtin_alloca(b % 5 + 1);
    FILL(fixed, a), fill(first, size, b), fill(second, 1, a);
    note_alignment(fixed, 128), note_alignment(first, 256);
    note(CALL(a, b));
    NOTE(fixed), note_bytes(first, size);
    return *second;
}

/* A constant size outside the entry block is dynamic too: each round has its own object. */
NOINLINE u64 alloca_in_a_loop(u64 a, u64 b) {
    struct link { struct link *next; u64 value; } *list = 0;
    for (u32 i = 0; i < a % 6; i++) {
        struct link *link = __builtin_alloca(sizeof *link);
        *link = (struct link){list, b + i};
        list = link;
    }
    for (; list; list = list->next) note(list->value);
    return 0;
}

/* Without stacksave and stackrestore, the array would move in each round. */
NOINLINE u64 array_in_a_loop(u64 a, u64 b) {
    uintptr_t first = 0;
    for (u32 i = 0; i < 4; i++) {
        u16 array[1 + a % 20];
        FILL(array, b + i), NOTE(array);
        if (i == 0) first = OPAQUE((uintptr_t)array);
        note(OPAQUE((uintptr_t)array) == first);
    }
    return CALL(a, b);
}

NOINLINE u64 recursive(u64 a, u64 b) {
    u8 array[1 + a % 8];
    FILL(array, b);
    if (a % 8) note(recursive(a - 1, b * 3));
    return array[a % 8];
}

int main(void) {
    TRY(mixed_objects);
    TRY(over_aligned);
    TRY(large_frame);
    TRY(scopes);
    TRY(dynamic);
    TRY(dynamic_and_over_aligned);
    TRY(alloca_in_a_loop);
    TRY(array_in_a_loop);
    TRY(recursive);
    return 0;
}
