/* Loads, stores and lookups on runs of double registers. */
// selects: VLD2d8 VLD3d16Pseudo VLD4d32Pseudo VST2d8 VST3d16Pseudo VST4d32Pseudo VTBL1 VTBL2 VTBL3Pseudo VTBL4Pseudo

#include <arm_neon.h>

#include "lanes.h"

#define ROWS(X, ...) X(__VA_ARGS__, 2) X(__VA_ARGS__, 3) X(__VA_ARGS__, 4)
#define SHAPES(X) \
    ROWS(X, uint8x8, , u8) ROWS(X, uint16x4, , u16) ROWS(X, uint32x2, , u32) \
    ROWS(X, uint8x16, q, u8) ROWS(X, uint16x8, q, u16) ROWS(X, float32x4, q, f32)

/* Notes the rows, and stores them with the first and last exchanged. */
#define DEFINE(V, q, suffix, count) \
    NOINLINE void move_##V##x##count(void *to, const void *from) { \
        V##x##count##_t rows = vld##count##q##_##suffix(from), copy = rows; \
        note_bytes(&copy, sizeof copy); \
        V##_t first = rows.val[0]; \
        rows.val[0] = rows.val[count - 1], rows.val[count - 1] = first; \
        vst##count##q##_##suffix(to, rows); \
    }
SHAPES(DEFINE)

NOINLINE void look_up(uint8x8x4_t t, uint8x8_t i) {
    uint8x8_t found[] = {
        vtbl1_u8(t.val[0], i),
        vtbl2_u8((uint8x8x2_t){{t.val[1], t.val[0]}}, i),
        vtbl3_u8((uint8x8x3_t){{t.val[2], t.val[0], t.val[1]}}, i),
        vtbl4_u8(t, i),
    };
    note_bytes(found, sizeof found);
}

int main(void) {
    u32 from[17], to[17] = {0};
    for (size_t i = 0; i < sizeof from; i++) ((u8 *)from)[i] = 7 * i + 1;
#define MOVE(V, q, suffix, count) move_##V##x##count(to, from), note_bytes(to, sizeof to), report(#V "x" #count);
    SHAPES(MOVE)
    look_up(vld4_u8((u8 *)from), (uint8x8_t){0, 7, 8, 17, 23, 31, 32, 255});
    report("lookups");
    return 0;
}
