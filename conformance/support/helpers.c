/* The functions that compiled code calls, for machines that have no libgcc in Debian. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define ALIAS(name, of) extern __typeof(of) name __attribute__((alias(#of)))
#define BITS(to, from, x) (((union { from f; to t; }){.f = (x)}).t)
typedef uint32_t u32;
typedef uint64_t u64;
typedef int32_t i32;
typedef int64_t i64;

/* Shift-and-subtract division, built from operations that need no helper. */
#define DIVISION(U, S, mode)                                                        \
  static U divide_##mode(U n, U d, U *rest) {                                       \
    U quotient = 0, bit = 1;                                                        \
    if (d == 0) abort();                                                            \
    while (d < n && (S)d > 0) d <<= 1, bit <<= 1;                                   \
    for (; bit; d >>= 1, bit >>= 1)                                                 \
      if (n >= d) n -= d, quotient |= bit;                                          \
    *rest = n;                                                                      \
    return quotient;                                                                \
  }                                                                                 \
  static U signed_divide_##mode(S n, S d, U *rest) {                                \
    U quotient = divide_##mode(n < 0 ? -(U)n : (U)n, d < 0 ? -(U)d : (U)d, rest);   \
    if (n < 0) *rest = -*rest;                                                      \
    return (n < 0) != (d < 0) ? -quotient : quotient;                               \
  }                                                                                 \
  U __udiv##mode##3(U n, U d) { U r; return divide_##mode(n, d, &r); }         \
  U __umod##mode##3(U n, U d) { U r; divide_##mode(n, d, &r); return r; }      \
  S __div##mode##3(S n, S d) { U r; return signed_divide_##mode(n, d, &r); }   \
  S __mod##mode##3(S n, S d) { U r; signed_divide_##mode(n, d, &r); return r; }

/* Shifts and multiplication of U, built from its W-bit halves H (SH if signed). */
#define JOIN(U, W, high, low) ((U)(high) << W | (low))
#define DOUBLE_WORD(U, H, SH, W, mode)                                              \
  U __ashl##mode##3(U x, int n) {                                              \
    H high = x >> W, low = x;                                                       \
    if (n >= W) return JOIN(U, W, low << (n - W), 0);                               \
    return n ? JOIN(U, W, high << n | low >> (W - n), low << n) : x;                \
  }                                                                                 \
  U __lshr##mode##3(U x, int n) {                                              \
    H high = x >> W, low = x;                                                       \
    if (n >= W) return high >> (n - W);                                             \
    return n ? JOIN(U, W, high >> n, high << (W - n) | low >> n) : x;               \
  }                                                                                 \
  U __ashr##mode##3(U x, int n) {                                              \
    return (SH)(x >> W) < 0 ? ~__lshr##mode##3(~x, n) : __lshr##mode##3(x, n);      \
  }                                                                                 \
  U __mul##mode##3(U x, U y) {                                                 \
    const H mask = (H)-1 >> W / 2;                                                  \
    H a = x, b = y, a0 = a & mask, a1 = a >> W / 2, b0 = b & mask, b1 = b >> W / 2; \
    H middle = a1 * b0 + (a0 * b0 >> W / 2), carry = a0 * b1 + (middle & mask);     \
    volatile H part = a1 * b1; /* keeps the optimiser from seeing a U multiply */   \
    H high = part + (middle >> W / 2) + (carry >> W / 2);                           \
    return JOIN(U, W, high + (H)(x >> W) * b + a * (H)(y >> W), (H)(a * b));        \
  }

DIVISION(u32, i32, si)
DIVISION(u64, i64, di)
DOUBLE_WORD(u64, u32, i32, 32, di)
#ifdef __SIZEOF_INT128__
DIVISION(unsigned __int128, __int128, ti)
DOUBLE_WORD(unsigned __int128, u64, i64, 64, ti)
#endif

/* The counters are volatile so that the compiler does not turn these loops into calls of themselves. */
int __clzdi2(u64 x) { volatile int n = 64; for (; x; x >>= 1) n--; return n; }
int __clzsi2(u32 x) { return __clzdi2(x) - 32; }
int __ctzdi2(u64 x) { return 63 - __clzdi2(x & -x); }
int __ctzsi2(u32 x) { return __ctzdi2(x); }

#ifdef __sparc__
double __floatundidf(u64 x) { return (double)(u32)(x >> 32) * 0x1p32 + (u32)x; }
double __floatdidf(i64 x) { return (double)(i32)(x >> 32) * 0x1p32 + (u32)x; }
float __floatundisf(u64 x) {
  /* Folding the low bits into one sticky bit makes the step to double exact. */
  if (x >> 53 && x & 0xfff) x = (x & ~(u64)0xfff) | 0x800;
  return (float)__floatundidf(x);
}
float __floatdisf(i64 x) { return x < 0 ? -__floatundisf(-(u64)x) : __floatundisf(x); }
u64 __fixunsdfdi(double x) {
  if (x < 1) return 0;
  u32 high = (u32)(x * 0x1p-32);
  return (u64)high << 32 | (u32)(x - high * 0x1p32);
}
i64 __fixdfdi(double x) { return x < 0 ? -__fixunsdfdi(-x) : __fixunsdfdi(x); }
u64 __fixunssfdi(float x) { return __fixunsdfdi(x); }
i64 __fixsfdi(float x) { return __fixdfdi(x); }
#endif

#ifdef __hexagon__
ALIAS(__hexagon_divsi3, __divsi3);
ALIAS(__hexagon_modsi3, __modsi3);
ALIAS(__hexagon_udivsi3, __udivsi3);
ALIAS(__hexagon_umodsi3, __umodsi3);
ALIAS(__hexagon_divdi3, __divdi3);
ALIAS(__hexagon_moddi3, __moddi3);
ALIAS(__hexagon_udivdi3, __udivdi3);
ALIAS(__hexagon_umoddi3, __umoddi3);
void *__hexagon_memcpy_likely_aligned_min32bytes_mult8bytes(void *to, const void *from, size_t n) {
  return memcpy(to, from, n);
}

static const u64 SIGN = 1ull << 63, INF = 0x7ffull << 52, QNAN = 0xfffull << 51, ONE = 1ull << 52;

/* Splits a finite, non-zero magnitude into m * 2^e with bit 52 of m set. */
static u64 unpack(u64 x, int *e) {
  u64 m = x >> 52 ? (x & (ONE - 1)) | ONE : x;
  for (*e = (x >> 52 ? (int)(x >> 52) : 1) - 1075; m < ONE; --*e) m <<= 1;
  return m;
}

/* Rounds m * 2^e to nearest even; m has at least 55 bits, the lowest sticky. */
static u64 pack(u64 m, int e) {
  while (!(m >> 62)) m <<= 1, e--;
  for (e += 62 + 1023; e < 1; e++) m = m >> 1 | (m & 1);
  if (e >= 2047) return INF;
  return ((u64)(e - 1) << 52) + ((m + 0x1ff + (m >> 10 & 1)) >> 10);
}

static u64 multiply_magnitudes(u64 a, u64 b) {
  if (a > INF || b > INF) return QNAN;
  if (a == INF || b == INF) return a && b ? INF : QNAN;
  if (!a || !b) return 0;
  int ea, eb;
  a = unpack(a, &ea), b = unpack(b, &eb);
  u64 low = (u64)(u32)a * (u32)b;
  u64 middle = (a >> 32) * (u32)b + (b >> 32) * (u32)a + (low >> 32);
  u64 top = ((a >> 32) * (b >> 32) << 20) + (middle >> 12);
  return pack(top | ((u32)low || middle & 0xfff), ea + eb + 44);
}

static u64 divide_magnitudes(u64 a, u64 b) {
  if (a > INF || b > INF || (a == b && (a == INF || !a))) return QNAN;
  if (a == INF || !b) return INF;
  if (b == INF || !a) return 0;
  int ea, eb;
  u64 quotient = 0;
  a = unpack(a, &ea), b = unpack(b, &eb);
  for (int i = 0; i < 58; i++, a <<= 1) {
    quotient <<= 1;
    if (a >= b) a -= b, quotient |= 1;
  }
  return pack(quotient | (a != 0), ea - eb - 57);
}

static double with_sign(u64 (*operation)(u64, u64), double x, double y) {
  u64 a = BITS(u64, double, x), b = BITS(u64, double, y);
  return BITS(double, u64, operation(a & ~SIGN, b & ~SIGN) | ((a ^ b) & SIGN));
}
double __hexagon_muldf3(double x, double y) { return with_sign(multiply_magnitudes, x, y); }
double __hexagon_divdf3(double x, double y) { return with_sign(divide_magnitudes, x, y); }
double __hexagon_adddf3(double x, double y) { return x + y; }
double __hexagon_subdf3(double x, double y) { return x - y; }
/* One bit of the root in each round. */
static u64 root_of_magnitude(u64 a, u64 unused) {
  (void)unused;
  if (a >= INF || !a) return a > INF ? QNAN : a;
  int e;
  u64 m = unpack(a, &e), root = 0, rest = 0;
  m <<= 10 + (e & 1), e -= 10 + (e & 1);
  for (int i = 0; i < 58; i++, m <<= 2) {
    rest = rest << 2 | m >> 62, root <<= 1;
    if (rest > 2 * root) rest -= 2 * root + 1, root |= 1;
  }
  return pack(root | (rest != 0), e / 2 - 26);
}
double sqrt(double x) { return x < 0 ? BITS(double, u64, QNAN) : with_sign(root_of_magnitude, x, 0); }
float sqrtf(float x) { return (float)sqrt(x); }
ALIAS(__hexagon_sqrtf, sqrtf);
ALIAS(__hexagon_sqrtdf2, sqrt);
float __hexagon_divsf3(float x, float y) { return (float)__hexagon_divdf3(x, y); }

/* Each entry point handles one register pair and falls through to the next. */
#define LABEL(name) ".weak " name "\n.type " name ",@function\n" name ":\n"
#define PAIRS(F) F(27, 26, 48) F(25, 24, 40) F(23, 22, 32) F(21, 20, 24) F(19, 18, 16) F(17, 16, 8)
#define SAVE(h, l, at) LABEL("__save_r16_through_r" #h) "memd(fp+#-" #at ") = r" #h ":" #l "\n"
#define LOAD(h, l, at, tail) \
  LABEL("__restore_r16_through_r" #h "_and_deallocframe" tail) "r" #h ":" #l " = memd(fp+#-" #at ")\n"
#define RESTORE(h, l, at) LOAD(h, l, at, "")
#define RESTORE_FOR_TAIL(h, l, at) LOAD(h, l, at, "_before_tailcall")
__asm__(".text\n" PAIRS(SAVE) "jumpr r31\n" PAIRS(RESTORE) "dealloc_return\n"
        PAIRS(RESTORE_FOR_TAIL) "{ deallocframe; jumpr r31 }\n");
#endif
