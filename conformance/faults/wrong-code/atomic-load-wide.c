// An atomic load of 16 bytes must not write, where the machine has a way.
typedef __int128 aligned __attribute__((aligned(16)));
static const aligned wide[2] = {0, (__int128)3 << 64 | 4};
__attribute__((noinline)) __int128 get(const aligned *p) { return __atomic_load_n(p, __ATOMIC_SEQ_CST); }
int main(void) { const aligned *volatile p = wide; return get(p) + 10 * (get(p + 1) >> 64) + get(p + 1); }
