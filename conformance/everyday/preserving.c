// The caller keeps values in the registers that a usual call would change.
#include <stdio.h>

__attribute__((preserve_most)) long rare(long);
__attribute__((preserve_most)) void rare_without_result(long);
__attribute__((preserve_all)) double rarer(double);

static volatile long seed = 3;

int main(void) {
    long a = seed + 1, b = seed * 2, c = seed + 3, d = seed * 4, e = seed + 5, f = seed * 6, g = seed + 7, h = seed * 8;
    long i = seed + 9, j = seed * 10, k = seed + 11, l = seed * 12, m = seed + 13, n = seed * 14, o = seed + 15;
    double x = seed * 0.5, y = seed * 0.25;
    long result = rare(a);
    rare_without_result(b);
    double z = seed * 1.5, w = rarer(x);
    printf("%ld %ld %g\n", result, a * b + c * d + e * f + g * h + i * j + k * l + m * n + o, x + y * z + w);
}
