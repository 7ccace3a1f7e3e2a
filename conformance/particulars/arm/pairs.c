/* Even and odd pairs of core registers. */
// selects: gprpair gsub_0 gsub_1 REG_SEQUENCE CMP_SWAP_64 LDREXD STREXD

#include "digest.h"

u64 cell;

NOINLINE u64 exchanged(u64 a, u64 b) { cell = a; __atomic_compare_exchange_n(&cell, &b, ~a, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); return cell + 3 * b; }
NOINLINE u64 exclusive(u64 a, u64 b) { cell = a; while (__builtin_arm_strex(__builtin_arm_ldrex(&cell) + b, &cell)) {} return cell; }

int main(void) {
    TRY(exchanged);
    TRY(exclusive);
    return 0;
}
