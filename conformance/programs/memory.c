/* memcpy, memmove and memset, of sizes that are done in line and sizes that are calls. */
#include "digest.h"

_Alignas(16) u8 memory[704];

#define CASES(X, size) \
    X(copy, size, __builtin_memcpy(p + 352, p, size)) \
    X(copy_aligned, size, __builtin_memcpy(memory + 368, memory + 16, size)) \
    X(copy_constant, size, __builtin_memcpy(p, TEXT TEXT TEXT TEXT TEXT, size)) \
    X(move_up, size, __builtin_memmove(p + 3, p, size)) \
    X(move_down, size, __builtin_memmove(p, p + 9, size)) \
    X(clear, size, __builtin_memset(p, 0, size)) \
    X(set_constant, size, __builtin_memset(p, 0xa7, size)) \
    X(set, size, __builtin_memset(p, (int)x, size))

#define TEXT "Pack my box with five dozen liquor jugs, \377\200\0 and then some more."

#define SIZES(X) \
    CASES(X, 0) CASES(X, 1) CASES(X, 2) CASES(X, 3) CASES(X, 4) CASES(X, 7) CASES(X, 8) CASES(X, 11) CASES(X, 15) \
    CASES(X, 16) CASES(X, 17) CASES(X, 24) CASES(X, 31) CASES(X, 32) CASES(X, 47) CASES(X, 64) CASES(X, 65) \
    CASES(X, 128) CASES(X, 255) CASES(X, 300) \
    X(copy, any, __builtin_memcpy(p + 352, p, x % 300)) \
    X(move, any, __builtin_memmove(p + x % 5, p + 2, x % 300)) \
    X(set, any, __builtin_memset(p, (int)x, x % 300)) \
    X(copy, inline, __builtin_memcpy_inline(p + 352, p, 77)) \
    X(set, inline, __builtin_memset_inline(p, (int)x, 77)) \
    X(copy, between_accesses, ({ \
          u8 before = p[353]; \
          p[2] = (u8)x; \
          __builtin_memcpy(p + 352, p, 20); \
          p[3] = before, p[4] = p[354]; \
      })) \
    X(copy, through_the_stack, ({ \
          u8 local[37] = {1, 2, 3}; \
          __builtin_memcpy(local + 5, p, 21); \
          __builtin_memcpy(p + 40, OPAQUE(&local[0]), sizeof local); \
      }))

#define DEFINE(name, size, ...) \
    NOINLINE void name##_##size(UNUSED u8 *p, UNUSED u64 x) { __VA_ARGS__; }

SIZES(DEFINE)

NOINLINE void run(const char *name, void (*function)(u8 *, u64)) {
    for (u32 offset = 8; offset < 16; offset++) {
        for (u32 i = 0; i < sizeof memory; i++) memory[i] = (u8)(i * 0x9e3779b1 >> 24);
        function(memory + offset, edge(offset + 10));
        note_bytes(memory, sizeof memory);
    }
    report(name);
}

#define RUN(name, size, ...) run(#name "_" #size, name##_##size);

int main(void) {
    SIZES(RUN)
    return 0;
}
