/* Loads and stores of every type, through every shape of address. */
#include "digest.h"

enum { SIZE = 160 << 10, MIDDLE = SIZE / 2 };
_Alignas(64) u8 memory[SIZE];

/* Bit 6 of each byte is clear, so no float that is made of them is a NaN. */
NOINLINE void fill(void) {
    for (u32 i = 0; i < SIZE; i++) memory[i] = (u8)((i * 0x9e3779b1) >> 24 & 0xbf);
}

/* Reading around the address shows a store that is too wide or in the wrong place. */
NOINLINE void note_around(const void *address) { note_bytes((const u8 *)address - 8, 24); }

#define BYTES(T, p, offset) ((T *)((u8 *)(p) + (offset)))

/* `p` points to the middle of the memory, and `i` is small, with junk in its upper bits. */
#define MODES(X, T, WIDE) \
    X(T, WIDE, base, p) \
    X(T, WIDE, scaled_offset, p + 4095) \
    X(T, WIDE, past_scaled_offset, p + 4096) \
    X(T, WIDE, negative_offset, BYTES(T, p, -256)) \
    X(T, WIDE, past_negative_offset, BYTES(T, p, -257)) \
    X(T, WIDE, odd_offset, BYTES(T, p, 255)) \
    X(T, WIDE, past_odd_offset, BYTES(T, p, 257)) \
    X(T, WIDE, index, p + ((s64)(i << 40) >> 40)) \
    X(T, WIDE, byte_index, BYTES(T, p, (s64)(i << 40) >> 40)) \
    X(T, WIDE, signed_word_index, p + (s32)i) \
    X(T, WIDE, unsigned_word_index, p + (u32)(i + 100)) \
    X(T, WIDE, signed_word_byte_index, BYTES(T, p, (s32)i)) \
    X(T, WIDE, narrow_index, p + (s8)i + (u8)i) \
    X(T, WIDE, wrong_scale, p + 2 * (s64)(s32)i) \
    X(T, WIDE, subtracted_index, p - (s32)i) \
    X(T, WIDE, index_and_offset, p + (s32)i + 3) \
    X(T, WIDE, or_as_add, (T *)((uintptr_t)p | 8)) \
    X(T, WIDE, or_that_overlaps, (T *)((uintptr_t)(p + (s32)i) | 8)) \
    X(T, WIDE, global, BYTES(T, memory, 4096)) \
    X(T, WIDE, global_odd, BYTES(T, memory, 4099)) \
    X(T, WIDE, global_index, BYTES(T, memory, MIDDLE) + (s32)i)

#define DEFINE(T, WIDE, mode, address) \
    NOINLINE WIDE load_##mode##_##T(UNUSED T *p, UNUSED u64 i) { return (WIDE)(*(address)); } \
    NOINLINE T *store_##mode##_##T(UNUSED T *p, UNUSED u64 i, WIDE value) { \
        *(address) = (T)value; \
        return address; \
    }

#define RUN(T, WIDE, mode, address) run_##T(#mode "_" #T, load_##mode##_##T, store_##mode##_##T);

#define DEFINE_TYPE(T, Aligned, WIDE, note_wide) \
    typedef Aligned __attribute__((aligned(1), may_alias)) T; \
    MODES(DEFINE, T, WIDE) \
    NOINLINE void run_##T(const char *name, WIDE (*load)(T *, u64), T *(*store)(T *, u64, WIDE)) { \
        for (s32 i = -60; i < 70; i += 13) { \
            u64 index = 0x5a5a5a5a00000000 | (u32)i; \
            WIDE value = load(BYTES(T, memory, MIDDLE), index); \
            note_wide(value); \
            note_around(store(BYTES(T, memory, MIDDLE), index, (WIDE)(i * 3))); \
            store(BYTES(T, memory, MIDDLE), index, value); \
        } \
        report(name); \
    } \
    NOINLINE WIDE walk_##T(T *p, u32 count) { \
        WIDE sum = 0; \
        for (u32 i = 0; i < count; i++) *p++ = (T)i; \
        for (u32 i = 0; i < count; i++) sum += (WIDE)(*--p); \
        for (u32 i = 0; i < count; i++) *(p += 3) = 0; \
        return sum; \
    }

#define RUN_TYPE(T, Aligned, WIDE, note_wide) \
    MODES(RUN, T, WIDE) \
    note_wide(walk_##T(BYTES(T, memory, 64), OPAQUE(9u))); \
    note_bytes(memory, 600); \
    report("walk_" #T);

#define TYPES(X) \
    X(byte, u8, u64, note) X(signed_byte, s8, s64, note) X(signed_byte_to_word, s8, u32, note) \
    X(half, u16, u32, note) X(signed_half, s16, s64, note) X(signed_half_to_word, s16, u32, note) \
    X(word, u32, u64, note) X(signed_word, s32, s64, note) X(doubleword, u64, u64, note) \
    X(quadword, u128, u128, note_u128) X(single, float, float, note_float) X(real, double, double, note_double)

TYPES(DEFINE_TYPE)

int main(void) {
    fill();
    TYPES(RUN_TYPE)
    return 0;
}
