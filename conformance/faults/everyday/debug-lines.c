// flags: -O0 -g. Right: `break debug-lines.c:5` stops and shows x=20, y=41.
#include <stdio.h>
int twice(int x) {
  int y = x * 2 + 1;
  return y;
}
int main(void) { printf("%d\n", twice(20)); }
