/* Runs the functions of bfloat.ll, and gives the roundings that other compilers call. */
#define FUNCTIONS(X) X(arithmetic) X(compares) X(conversions) X(lanes)

#include "each_function.h"

/* Rounds the bits of a wider float to the nearest, with ties to even. */
u32 rounded(u64 bits, u32 width, u32 digits) {
    u32 sign = bits >> (width - 1) << 15, most = (1 << (width - 1 - digits)) - 1, field = bits >> digits & most;
    u64 significand = bits & ((1ull << digits) - 1);
    if (field == most) return sign | 0x7f80 | (significand ? 0x40 : 0);
    s32 exponent = (s32)(field ? field : 1) - (s32)(most / 2) + 127;
    significand |= (u64)(field != 0) << digits;
    u32 dropped = digits - 7 + (exponent < 1 ? 1 - exponent : 0);
    if (dropped > digits + 1) return sign;
    significand += (1ull << (dropped - 1)) - 1 + (significand >> dropped & 1);
    u32 magnitude = (u32)(significand >> dropped) + (exponent > 1 ? (exponent - 1) << 7 : 0);
    return sign | (magnitude < 0x7f80 ? magnitude : 0x7f80);
}
