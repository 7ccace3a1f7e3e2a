/* Shapes that fold into one instruction, beside near misses that must not. */

#define WIDTHS(X) X(32) X(64)

#define ROTATED(x, k) __builtin_elementwise_fshr(x, x, (U)(k))
#define LOW(count) ((ONE << (count)) - ONE)

#define OPERAND(X, N, name, operand) \
    X(N, add_##name, a + (U)(operand)) \
    X(N, sub_##name, a - (U)(operand)) \
    X(N, sub_from_##name, (U)(operand) - a) \
    X(N, compare_##name, a < (U)(operand)) \
    X(N, compare_swapped_##name, (S)(operand) < (S)a)
#define SHIFTED(X, N, name, operand) \
    OPERAND(X, N, name, operand) \
    X(N, neg_##name, -(U)(operand)) \
    X(N, and_##name, a & (U)(operand)) \
    X(N, or_not_##name, a | ~(U)(operand)) \
    X(N, xor_not_##name, ~(a ^ (U)(operand))) \
    X(N, test_##name, (a & ~(U)(operand)) == 0)

#define SHIFTS_AND_EXTENSIONS(X, N) \
    SHIFTED(X, N, lsl, b << 3) SHIFTED(X, N, lsr, b >> (BITS - 1)) SHIFTED(X, N, asr, (S)b >> 17) \
    SHIFTED(X, N, ror, ROTATED(b, 9)) \
    OPERAND(X, N, uxtb, (u8)b) OPERAND(X, N, sxtb, (U)(s8)b << 1) OPERAND(X, N, uxth, (U)(u16)b << 4) \
    OPERAND(X, N, sxth, (s16)b) OPERAND(X, N, uxtw, (U)(u32)b << 2) OPERAND(X, N, sxtw, (U)(s32)b << 4) \
    OPERAND(X, N, sxtw_too_far, (U)(s32)b << 5) OPERAND(X, N, shift_before_extend, (s32)((u32)b << 2)) \
    OPERAND(X, N, negation, -b) \
    X(N, shared_shift, (a + (b << 5)) ^ (b << 5)) \
    X(N, upper_half_of_sum, (u64)((u32)a + (u32)b) >> 1) \
    X(N, upper_half_of_argument, OPAQUE((u64)(u32)a) >> 16) \
    X(N, upper_half_of_phi, BRANCH(a < b) ? (u32)a : OPAQUE((u32)b))

#define PRODUCTS(X, N) \
    X(N, madd, a + b * c) \
    X(N, msub, a - b * c) \
    X(N, product_minus, b * c - a) \
    X(N, mneg, -(a * b)) \
    X(N, smaddl, a + (U)((s64)(s32)b * (s32)c)) \
    X(N, umsubl, a - (U)((u64)(u32)b * (u32)c)) \
    X(N, mixed_long_product, (u64)(s32)a * (u32)b) \
    X(N, long_product_by_constant, ((u64)(s32)a * 0x80000003) ^ ((u64)(u32)b * (u64)-77)) \
    X(N, unsigned_high_product, (u128)a * b >> BITS) \
    X(N, signed_high_product, (s128)(S)a * (S)b >> BITS) \
    X(N, mixed_high_product, (u128)(S)a * b >> BITS)

#define FIELDS(X, N) \
    X(N, ubfx, a >> 5 & LOW(11)) \
    X(N, ubfx_past_the_top, a >> (BITS - 4) & LOW(8)) \
    X(N, mask_of_signed_shift, (U)((S)a >> (BITS - 4)) & LOW(8)) \
    X(N, mask_with_hole, a >> 5 & 0x5f) \
    X(N, sbfx, (S)(a << 7) >> 20) \
    X(N, sbfiz, (S)(a << 20) >> 7) \
    X(N, ubfiz, (a & LOW(9)) << 13) \
    X(N, ubfiz_past_the_top, (a & LOW(16)) << (BITS - 8)) \
    X(N, extend_of_shift, (U)(s16)(a >> 20) + (U)((s8)b >> 7) + (U)((s32)c >> 31)) \
    X(N, bfi, (a & ~(LOW(7) << 9)) | (b & LOW(7)) << 9) \
    X(N, bfi_overlapping, (a & ~(LOW(6) << 9)) | (b & LOW(7)) << 9) \
    X(N, bfi_with_gap, (a & ~(LOW(8) << 9)) | (b & LOW(7)) << 9) \
    X(N, bfxil, (a & ~LOW(10)) | (b >> 12 & LOW(10))) \
    X(N, extr, a << 11 | b >> (BITS - 11)) \
    X(N, extr_with_gap, a << 12 | b >> (BITS - 11)) \
    X(N, swap_in_halves, (a >> 8 & (U)0x00ff00ff00ff00ff) | (a & (U)0x00ff00ff00ff00ff) << 8) \
    X(N, count_masked, (a << (b & (BITS - 1))) ^ (c >> (-b & (BITS - 1))) ^ (a >> (b & 15))) \
    X(N, sign_bits, BITS == 32 ? __builtin_clrsb((s32)a) : __builtin_clrsbll((s64)a))

#define CONDITIONS(X, N) \
    X(N, csinc, a < b ? c : a + 1) \
    X(N, csinc_swapped, (S)a < (S)b ? b + 1 : c) \
    X(N, csinv, a == b ? ~c : a) \
    X(N, csneg, (S)a > (S)b ? c : -c) \
    X(N, csetm, -(U)(a >= b)) \
    X(N, add_condition, c + (a < b) - ((S)a < (S)c)) \
    X(N, select_constants, (a < b ? 7 : 8) + (a < c ? (U)0 : UMAX) + (b < c ? 4096 : 0)) \
    X(N, both, a < b && (S)b > (S)c ? a : c) \
    X(N, either, a == 31 || (S)b < -31 ? b : c) \
    X(N, chain, ((a != b) & (b > 32)) | (((S)c <= 0) & (a != c))) \
    X(N, branch_both, BRANCH((a < b) & (c != 0))) \
    X(N, branch_either, BRANCH((a > b) | ((S)c < 0))) \
    X(N, branch_bit, BRANCH(a & 1) + 2 * BRANCH(!(a >> 31 & 1)) + 4 * BRANCH(b & SMIN) + 8 * BRANCH(b & 3)) \
    X(N, branch_narrow, BRANCH((u8)a == 0) + 2 * BRANCH((s16)b < 0) + 4 * BRANCH((u32)c != 0)) \
    X(N, flags_of_sum, (r = a + b, (S)r > 0 ? r : c)) \
    X(N, flags_of_difference, (r = a - b, (S)r < 0 ? c : r)) \
    X(N, flags_of_mask, (r = a & b, (S)r <= 0 ? c : r)) \
    X(N, borrow, a < b ? c : a - b) \
    X(N, carry_chain, ({ \
          unsigned long long carry; \
          note(__builtin_addcll(a, b, c & 1, &carry)); \
          note(__builtin_subcll(b, c, carry, &carry)); \
          carry; \
      }))

#define CASES(X, N) SHIFTS_AND_EXTENSIONS(X, N) PRODUCTS(X, N) FIELDS(X, N) CONDITIONS(X, N)

#include "each_width.h"
