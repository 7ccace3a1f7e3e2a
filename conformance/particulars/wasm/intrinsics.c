/* Intrinsics, and the idioms that have an instruction. */
// build: -mbulk-memory -mnontrapping-fptoint
// selects: ANYTRUE ALLTRUE_I32x4 BITMASK_I16x8 SWIZZLE NARROW_S_I16x8 DOT SHL_I8x16 SHR_S_I64x2 I32_TRUNC_S_SAT_F32 MEMCPY_A32 MEMSET_A32

#include "lanes.h"

VECTOR(bytes, s8, 16);
VECTOR(halves, s16, 16);
VECTOR(four_halves, s16, 8);
VECTOR(words, s32, 16);
VECTOR(longs, s64, 16);

static inline s32 clamped(float x) {
    s64 whole = x;
    return __builtin_elementwise_max(__builtin_elementwise_min(whole, 0x7fffffffll), -0x80000000ll);
}

_Thread_local s32 total = 7;

typedef struct {
    u8 bytes[100];
} block;

static inline block moved(block a, block b, int n) {
    __builtin_memmove(a.bytes + 1, a.bytes, n * 9);
    __builtin_memset(a.bytes + 80, b.bytes[0], n * 2);
    return a;
}

#define CASES(X) \
    X(any, s32, bytes, __builtin_wasm_any_true_v128(a & b)) \
    X(all, s32, words, __builtin_wasm_all_true_i32x4(a)) \
    X(signs, s32, halves, __builtin_wasm_bitmask_i16x8(a)) \
    X(swizzled, bytes, bytes, __builtin_wasm_swizzle_i8x16(a, b)) \
    X(narrowed, halves, words, __builtin_wasm_narrow_s_i16x8_i32x4(a, b)) \
    X(dot, words, halves, __builtin_wasm_dot_s_i32x4_i16x8(a, b)) \
    X(widened, words, four_halves, __builtin_convertvector(a, words)) \
    X(computed_shift, bytes, bytes, a << (((bytes){} + (s8)n + 3) & 7)) \
    X(long_shift, longs, longs, a >> (((longs){} + n * 9) & 63)) \
    X(clamp, s32, s32, clamped(a * 4.0f)) \
    X(trapping, s32, s32, __builtin_wasm_trunc_s_i32_f64(a / 3.0)) \
    X(grown, s32, s32, __builtin_wasm_memory_grow(0, n & 1) - __builtin_wasm_memory_size(0)) \
    X(thread_total, s32, s32, total ^= a) \
    X(blocks, block, block, moved(a, b, n))
CASES(ON_LANES)

int main(void) {
    CASES(RUN_LANES)
    return 0;
}
