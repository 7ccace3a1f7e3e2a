/* Saturation, packed arithmetic, exclusives, NEON's own operations and large arguments. */
// selects: SSAT USAT QADD UQADD8 SMLAD DMB LDREX STREX VRECPEq VHADDsv16i8 VQDMULHv8i16 COPY_STRUCT_BYVAL_I32

#include "lanes.h"
#include <arm_acle.h>
#include <arm_neon.h>

typedef struct {
    u32 words[99];
    u8 tail[3];
} large;

NOINLINE u32 last_of(large own, int n) {
    own.words[n] += own.tail[2];
    return OPAQUE(&own)->words[n] ^ own.words[98];
}

static inline u32 exclusive_sum(u32 a, u32 b) {
    static u32 cell;
    cell = a;
    __builtin_arm_dmb(11);
    while (__builtin_arm_strex(__builtin_arm_ldrex(&cell) + b, &cell)) {}
    return cell;
}

#define CASES(X) \
    X(saturated, s32, s32, __ssat(a, 9) + __usat(b, 5)) \
    X(saturated_sum, s32, s32, __qadd(a, b)) \
    X(packed_sum, u32, u32, __uqadd8(a, b)) \
    X(dual_product, s32, s32, __smlad(a, b, n)) \
    X(exclusive, u32, u32, exclusive_sum(a, b)) \
    X(estimate, uint32x4_t, uint32x4_t, vrecpeq_u32(a)) \
    X(halved, int8x16_t, int8x16_t, vhaddq_s8(a, b)) \
    X(distance, uint16x4_t, uint16x4_t, vabd_u16(a, b)) \
    X(pairwise, int32x4_t, int16x8_t, vpaddlq_s16(a)) \
    X(narrowed, int8x8_t, int16x8_t, vqrshrn_n_s16(a, 3)) \
    X(doubled_product, int16x8_t, int16x8_t, vqdmulhq_s16(a, b)) \
    X(at_least, s32, s64, a >= b) \
    X(at_most, u32, u64, a <= b) \
    X(less_one, u64, u64, a - 200) \
    X(by_value, u32, large, last_of(a, n) + last_of(b, n))
CASES(ON_LANES)

int main(void) {
    CASES(RUN_LANES)
    return 0;
}
