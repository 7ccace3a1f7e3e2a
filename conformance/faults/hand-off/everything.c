// Has all that llc treats differently by its level, its kind of output or its relocation model.
#include <stdarg.h>
int table[8] = {1, 2, 3, 4, 5, 6, 7, 8};
static volatile int seed = 3;
extern int missing __attribute__((weak));
#ifdef THREADS
static _Thread_local int own = 5;
_Thread_local int shared = 6;
#else
static int own = 5;
int shared = 6;
#endif

__attribute__((noinline)) static int twice(int x) { return 2 * x; }
__attribute__((noinline)) int choose(int x) {
  switch (x) {
  case 0: return twice(1);
  case 1: return twice(5) + 1;
  case 2: return table[3];
  case 3: return own++;
  case 4: return twice(7) * 3;
  case 5: return shared++;
  case 6: return twice(2) - 2;
  case 7: return twice(3) ^ 5;
  case 8: return twice(9) | 1;
  }
  return 0;
}
__attribute__((noinline)) int sum(int n, ...) {
  va_list list;
  va_start(list, n);
  int total = 0;
  while (n--) total += va_arg(list, int);
  va_end(list);
  return total;
}
__attribute__((noinline)) int dynamic(int n) {
  volatile char bytes[n];
  bytes[n - 1] = 4;
  return twice(bytes[n - 1]);
}
__attribute__((noinline)) int hop(int x) {
#ifdef __wasm__
  return x ? 2 : 1;
#else
  static void *const places[] = {&&one, &&two};
  goto *places[x];
one: return twice(seed) - 5;
two: return twice(seed) - 4;
#endif
}
int main(void) {
  int total = 0, (*volatile indirect)(int) = twice;
  for (int i = 0; i < 10; i++) total += choose(i);
  total += sum(6, 1, 2, 3, 4, 5, seed) + dynamic(seed) + hop(seed & 1) + indirect(1);
  return total + (int)(seed * 1.2345678f) + (&missing != 0);
}
