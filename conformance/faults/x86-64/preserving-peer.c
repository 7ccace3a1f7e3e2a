#include <stdio.h>
long total;
__attribute__((preserve_most)) void most(long x) { total += x + snprintf(0, 0, "%ld %f", x, 1.5); }
__attribute__((preserve_all)) void all(long x) { total += x + snprintf(0, 0, "%ld %f", x, 1.5); }
