/* `__float128` passes in a vector register, to a library whose names have `kf`. */
// build: -mfloat128
// selects: __addkf3 __ltkf2 __floatdikf __fixkfsi

#include "lanes.h"

VECTOR(longs, u64, 16);

/* Stand-ins that show which bits arrive where. */
NOINLINE longs __addkf3(longs a, longs b) { return a * 3 + b; }
NOINLINE int __ltkf2(longs a, longs b) { return a[0] < b[1] ? -1 : 1; }
NOINLINE longs __floatdikf(u64 x) { return (longs){x, ~x * 5}; }
NOINLINE int __fixkfsi(longs a) { return a[0] ^ a[1] >> 7; }

NOINLINE __float128 lesser_sum(UNUSED int first, __float128 a, __float128 b) { return a < b ? a + b : -b; }
NOINLINE u64 passed(u64 a, u64 b) {
    __float128 result = lesser_sum(0, (s64)a, (s64)b);
    return note_bytes(&result, sizeof result), (int)result;
}

int main(void) {
    TRY(passed);
    return 0;
}
