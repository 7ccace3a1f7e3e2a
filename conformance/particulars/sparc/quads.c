/* `long double` passes by address and comes back in memory, also to and from the C library. */
// selects: _Q_add _Q_cmp _Q_itoq _Q_qtoi

#include "digest.h"

typedef struct { u64 high, low; } bits;
enum { EQUAL, LESS, GREATER, UNORDERED };

/* Stand-ins that show which bits arrive where. */
NOINLINE bits _Q_add(const bits *a, const bits *b) { return (bits){a->high * 3 + b->high, a->low - b->low}; }
NOINLINE bits _Q_itoq(int x) { return (bits){x, ~x * 5ull}; }
NOINLINE int _Q_qtoi(const bits *a) { return a->high ^ a->low >> 7; }
NOINLINE int _Q_cmp(const bits *a, const bits *b) { return (a->high + b->low) % 4; }
NOINLINE int _Q_flt(const bits *a, const bits *b) { return _Q_cmp(a, b) == LESS; }
NOINLINE int _Q_fge(const bits *a, const bits *b) { return _Q_cmp(a, b) == GREATER || _Q_cmp(a, b) == EQUAL; }
NOINLINE int _Q_fne(const bits *a, const bits *b) { return _Q_cmp(a, b) != EQUAL; }

NOINLINE long double sum(UNUSED int first, long double a, long double b) { return a + b; }
NOINLINE int less(long double a, long double b) { return a < b; }
NOINLINE int at_least(long double a, long double b) { return a >= b; }
NOINLINE int differs(long double a, long double b) { return a != b; }
NOINLINE u64 passed(u64 a, u64 b) {
    long double x = (int)a, result = sum(0, x, (int)b);
    note_bytes(&result, sizeof result);
    return (int)result * 8u + less(x, result) + 2 * at_least(x, result) + 4 * differs(x, result);
}

int main(void) {
    TRY(passed);
    return 0;
}
