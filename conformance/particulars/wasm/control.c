/* Tables of branches, indirect calls, and offsets within accesses. */
// selects: BR_TABLE_I32 CALL_PARAMS
// only member: ARGUMENT_i32 LOAD_I32_A32 RETURN

#include "digest.h"

struct record { u32 before[5], wanted; };

u64 by_table(u32, u32), (*volatile pointer)(u32, u32) = by_table;

NOINLINE u32 member(const struct record *r) { return r->wanted; }
NOINLINE u64 by_table(u32 a, u32 b) { switch (a & 7) { case 0: note(b); break; case 1: return b + 1; case 2: return b * b; case 3: note(~b); __attribute__((fallthrough)); case 4: return a ^ b; case 6: return a - b; } return 5; }
NOINLINE u64 indirect(u32 a, u32 b) { return pointer(a, b); }
NOINLINE u64 folded(u32 a, u32 b) { struct record r = {{0}, a + b}; return member(&r); }

int main(void) {
    TRY(by_table);
    TRY(indirect);
    TRY(folded);
    return 0;
}
