// flags: -O2 -mbranch-protection=standard. Right: prints 0 (clang tail-calls through x16).
#include <stdio.h>
long step(long);
long (*volatile next)(long) = step;
long step(long n) { return n ? next(n - 1) : 0; }
int main(void) { printf("%ld\n", step(5000000)); }
