/* AArch64's interleaving loads and stores and its table lookups. Elsewhere, plain C does the same. */
// build: hosted

#include "digest.h"

#ifdef __ARM_NEON
#include <arm_neon.h>
#define ON_NEON(neon, plain) neon
#else
#define ON_NEON(neon, plain) plain
#endif

#define SHAPES(X) \
    X(u8, uint8x8, , u8, 8) X(u8, uint8x16, q, u8, 16) X(u16, uint16x4, , u16, 4) X(u16, uint16x8, q, u16, 8) \
    X(u32, uint32x2, , u32, 2) X(u32, uint32x4, q, u32, 4) X(float, float32x2, , f32, 2) X(float, float32x4, q, f32, 4) \
    X(double, float64x1, , f64, 1) X(double, float64x2, q, f64, 2)

/* Splits `from` into `count` rows, and joins the rows of `from` with the first and last exchanged. */
#define INTERLEAVING(T, V, q, suffix, lanes, count) \
    HELPER void move_##V##x##count(T *split, T *joined, const T *from) { \
        ON_NEON(({ \
                    V##x##count##_t rows = vld##count##q##_##suffix(from); \
                    for (u32 row = 0; row < count; row++) vst1##q##_##suffix(split + row * lanes, rows.val[row]); \
                    V##_t first = rows.val[0]; \
                    rows.val[0] = rows.val[count - 1], rows.val[count - 1] = first; \
                    vst##count##q##_##suffix(joined, rows); \
                }), \
                ({ \
                    for (u32 i = 0; i < count * lanes; i++) { \
                        u32 row = i % count, other = row == 0 ? count - 1 : row == count - 1 ? 0 : row; \
                        split[row * lanes + i / count] = joined[i - row + other] = from[i]; \
                    } \
                })); \
    }
#define DEFINE(...) INTERLEAVING(__VA_ARGS__, 2) INTERLEAVING(__VA_ARGS__, 3) INTERLEAVING(__VA_ARGS__, 4)
SHAPES(DEFINE)

#define MOVE(T, V, q, suffix, lanes, count) \
    { \
        T from[65], split[65] = {0}, joined[65] = {0}; \
        for (u32 i = 0; i < 65; i++) from[i] = (T)(i * 259 + 1); \
        move_##V##x##count(split, joined, from); \
        note_bytes(split, sizeof split), note_bytes(joined, sizeof joined), report(#V "x" #count); \
    }
#define RUN(...) MOVE(__VA_ARGS__, 2) MOVE(__VA_ARGS__, 3) MOVE(__VA_ARGS__, 4)

#define LOOKUP(count, q, lanes, load) \
    HELPER void look_up##count##q(u8 *found, const u8 *table, const u8 *indices) { \
        ON_NEON(vst1##q##_u8(found, vqtbl##count##q##_u8(load, vld1##q##_u8(indices))), \
                ({ for (u32 i = 0; i < lanes; i++) found[i] = indices[i] < 16 * count ? table[indices[i]] : 0; })); \
    }
#define ROW(n) vld1q_u8(table + 16 * n)
#define LOOKUPS(X, q, lanes) \
    X(1, q, lanes, ROW(0)) X(2, q, lanes, ((uint8x16x2_t){{ROW(0), ROW(1)}})) \
    X(3, q, lanes, ((uint8x16x3_t){{ROW(0), ROW(1), ROW(2)}})) X(4, q, lanes, ((uint8x16x4_t){{ROW(0), ROW(1), ROW(2), ROW(3)}}))
LOOKUPS(LOOKUP, , 8)
LOOKUPS(LOOKUP, q, 16)

#define LOOK(count, q, lanes, load) \
    for (u32 start = 0; start < 256; start += lanes) look_up##count##q(found, bytes + 100, bytes + start), note_bytes(found, lanes); \
    report("tbl" #count #q);

int main(void) {
    SHAPES(RUN)
    u8 bytes[256], found[16];
    for (u32 i = 0; i < 256; i++) bytes[i] = (u8)(i * 37);
    LOOKUPS(LOOK, , 8)
    LOOKUPS(LOOK, q, 16)
}
