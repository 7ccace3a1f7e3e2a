// llc merges pooled constants of equal bits, which would shift the numbers of the later ones.
#include <stdio.h>
typedef int i32x4 __attribute__((vector_size(16)));
typedef int i32x8 __attribute__((vector_size(32)));
typedef long i64x2 __attribute__((vector_size(16)));
__attribute__((noinline)) int fill(i32x4 *a, i64x2 *b, i32x8 *in, int n) {
  *a = (i32x4){1, 0, 2, 0};
  *b = (i64x2){1, 2};
  i32x8 u = *in;
  for (int i = 0; i < n; i++) u = u * u + (i32x8){5, 5, 5, 5, 7, 8, 9, 10};
  return u[0] + u[1];
}
int main(int n, char **v) { i32x4 a; i64x2 b; i32x8 in = {n}; volatile int r = fill(&a, &b, &in, n); printf("%ld %ld\n", b[0], b[1]); }
