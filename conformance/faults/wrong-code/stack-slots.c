// With a slot for each scope, this overflows a stack of 8 MiB.
#include <stdio.h>
__attribute__((noinline)) void touch(volatile char *p) { p[0] = 1; }
__attribute__((noinline)) int down(int n) {
  if (!n) return 0;
  { char a[4096]; touch(a); } { char b[4096]; touch(b); }
  { char c[4096]; touch(c); } { char d[4096]; touch(d); }
  volatile int r = down(n - 1);
  return r + 1;
}
int main(void) { printf("%d\n", down(1000)); }
