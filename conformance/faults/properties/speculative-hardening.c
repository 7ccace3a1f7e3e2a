// llc masks each edge by the flags that its branch reads.
__attribute__((noinline)) int pick(int *p, long n) { if (n) return p[1]; __asm__ volatile(""); return p[0]; }
int a[2] = {3, 7};
int main(void) { volatile long one = 1, zero = 0; return pick(a, one) * 10 + pick(a, zero); }
