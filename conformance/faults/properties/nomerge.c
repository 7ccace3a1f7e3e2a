// Each call must keep its own return address.
__attribute__((nomerge, noinline)) void report(void);
volatile int sink;
void either(int x) { if (x) { sink = 1; report(); } else { sink = x + sink; report(); } }
