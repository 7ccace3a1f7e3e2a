// The output is an object of four bytes, so `after` must stay as it is.
struct { unsigned out, after; } s = {0, 7};
__attribute__((noinline)) void low_half(unsigned long x) { __asm__("" : "=g"(s.out) : "0"(x)); }
int main(void) { low_half(-1ul); return *(volatile unsigned *)&s.after; }
