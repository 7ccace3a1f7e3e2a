/* Every integer instruction, at usual, odd, double and wider widths. */
// build:
// build odd: -DODD
// build double: -DDOUBLE
// build wide: -DWIDE -Xclang -fexperimental-max-bitint-width=512

#define DIVISOR (b ? b : ONE)
#define SIGNED_DIVISOR ((S)(b == 0 || (a == SMIN && b == UMAX) ? ONE : b))

#define CASES(X, N) \
    X(N, add, a + b) \
    X(N, sub, a - b) \
    X(N, neg, -a) \
    X(N, mul, a * b) \
    X(N, udiv, a / DIVISOR) \
    X(N, urem, a % DIVISOR) \
    X(N, sdiv, (S)a / SIGNED_DIVISOR) \
    X(N, srem, (S)a % SIGNED_DIVISOR) \
    X(N, bitwise, (a & b) ^ (~b | c)) \
    X(N, shl, a << n) \
    X(N, lshr, a >> n) \
    X(N, ashr, (S)a >> n) \
    X(N, shift_one, (a << 1) ^ (b >> 1) ^ (U)((S)c >> 1)) \
    X(N, shift_half, (a << BITS / 2) ^ (b >> BITS / 2) ^ (U)((S)c >> BITS / 2)) \
    X(N, shift_most, (a << (BITS - 1)) ^ (b >> (BITS - 1)) ^ (U)((S)c >> (BITS - 1))) \
    X(N, equality, NOTED(note, (a == b) | (a != c) << 1 | (b == 0) << 2 | (c == UMAX) << 3)) \
    X(N, unsigned_order, NOTED(note, (a < b) | (a <= c) << 1 | (b > c) << 2 | (a + ONE >= b) << 3)) \
    X(N, signed_order, NOTED(note, ((S)a < (S)b) | ((S)a <= (S)c) << 1 | ((S)b > (S)c) << 2 | ((S)(a + ONE) >= (S)b) << 3)) \
    X(N, branch_unsigned, BRANCH(a < b)) \
    X(N, branch_signed, BRANCH((S)a >= (S)b)) \
    X(N, branch_negative, BRANCH((S)(a + b) < 0)) \
    X(N, select, a > b ? b : c) \
    X(N, carry_then_shift, (a + b) >> n) \
    X(N, carry_then_signed_shift, (S)(a - b) >> n) \
    X(N, carry_then_compare, a * b == c) \
    X(N, carry_then_divide, (a + c) / DIVISOR) \
    X(N, zext, NOTED(note, (u64)(a + b))) \
    X(N, sext, NOTED(note, (u64)(s64)(S)(a + b))) \
    X(N, extend_to_128, (note_u128((u128)(a - b)), NOTED(note_u128, (u128)(s128)(S)(a - b)))) \
    X(N, from_narrow, (U)(s8)a + (U)(u16)b + (U)(s32)c + (U)(s64)(a ^ b)) \
    X(N, through_memory, OPAQUE(a + b) >> 1) \
    X(N, through_loop, ({ \
          for (u32 i = 0; i < n % 8; i++) r = a + b, a = b, b = c, c = r; \
          a >> 1; \
      }))

#include "each_width.h"
