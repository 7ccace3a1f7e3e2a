// On PowerPC it is a pair of doubles.
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

struct Pair {
    long double first, second;
};

long double many(int, double, long double, long double, long double, long double, long double, long double, long double, float);
struct Pair swapped(struct Pair);
_Complex long double squared(_Complex long double);
long double sum(int count, ...);

static volatile long double values[] = {0, -0.0L, 1, 0.1L, -2.5L, 1 + 0x1p-80L, 1 - 0x1p-80L, 4e9L + 0.25L, -0x1p60L - 1, INFINITY};

static void show(long double value) { isnan(value) ? printf("nan ") : printf("%La ", value); }

int main(void) {
    for (int i = 0; i < 10; i++) {
        long double a = values[i];
        show(-a), show(fabsl(a)), show((double)a), show((float)a), show(sqrtl(fabsl(a))), show(floorl(a)), show(copysignl(3, a));
        printf("%d %d %d ", !!signbit(a), !!isinf(a), !!isfinite(a));
        if (fabsl(a) < 1e19L) {
            printf("%lld %llu %d %u ", (long long)a, (unsigned long long)fabsl(a), fabsl(a) < 9 ? (int)a : 0, fabsl(a) < 4.2e9 ? (unsigned)fabsl(a) : 0);
            long long n = a;
            show(n), show((unsigned long long)n), show((int)n), show((unsigned)n), show((short)n);
        }
        for (int j = 0; j < 10; j++) {
            long double b = values[j];
            show(a + b), show(a - b), show(a * b), show(a / b), show(a < b ? a : b);
            printf("%d%d%d%d%d%d ", a == b, a != b, a <= b, a > b, a / b >= 1, isunordered(a / b, 1));
        }
        puts("");
    }
    long double a = values[3], b = values[5];
    show(many(1, 2, a, b, a, b, a, b, a, 3));
    show(swapped((struct Pair){a, b}).first), show(__imag__ squared(__builtin_complex(a, b))), show(sum(8, a, b, a, b, a, b, a, b));
}
