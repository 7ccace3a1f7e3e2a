/* indirectbr and blockaddress. */
// build:
// build shared: shared
#include "digest.h"

/* Values live across every jump, so each label has phis. */
NOINLINE u64 threaded_code(u64 code, u64 x) {
    static const void *const labels[] = {&&add, &&rotate, &&swap, &&skip, &&mix, &&mix, &&add, &&stop};
    u64 y = 1;
    code |= 077ull << 57;
#define NEXT goto *labels[(code >>= 3) & 7]
    NEXT;
add:
    x += y;
    NEXT;
rotate:
    x = x << 5 | x >> 59;
    NEXT;
swap:
    x ^= y, y ^= x, x ^= y;
    NEXT;
skip:
    code >>= 3;
    NEXT;
mix:
    note(x), y += 77;
    NEXT;
stop:
    return x - y;
}

/* The table's entries are differences of block addresses. */
NOINLINE u64 label_offsets(u64 a, u64 b) {
    static const int offsets[] = {&&first - &&first, &&second - &&first, &&third - &&first};
    goto *(&&first + offsets[a % 3]);
first:
    b = OPAQUE(b + 1);
second:
    b = OPAQUE(b * 3);
third:
    return b ^ a;
}

NOINLINE u64 label_in_a_variable(u64 a, u64 b) {
    void *volatile target = a < b ? &&less : &&other;
    if (a == b) goto less;
    goto *target;
less:
    note(a);
    target = &&other;
    if (b & 1) goto *target;
    return 1;
other:
    return b;
}

int main(void) {
    TRY(threaded_code);
    TRY(label_offsets);
    TRY(label_in_a_variable);
    return 0;
}
