// The helpers of libgcc use LSE where the CPU has it.
int bump(int *p) { return __atomic_fetch_add(p, 1, __ATOMIC_SEQ_CST); }
