// Each operation in each rounding mode, and the exceptions that it raises.
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdio.h>

static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
static volatile double doubles[] = {0, 1, 0.1, -2.5, 3, 16777217, 1e9 + 0.5, -1e-30};
static volatile long long integers[] = {0, 16777217, -16777219, 0x7ffffffffffffdff, -1};

static void show(double value) { value != value ? printf("nan ") : printf("%a ", value); }

int main(void) {
    for (int mode = 0; mode < 4; mode++) {
        fesetround(modes[mode]);
        printf("mode %d: ", FLT_ROUNDS);
        // Nothing is folded, and nothing is hoisted out of the loop.
        show(1.0 / 3.0), show(1.0f / 3.0f), show((float)0.1);
        for (int i = 0; i < 8; i++) {
            double a = doubles[i];
            show((float)a), show(__builtin_sqrt(fabs(a))), show(rint(a)), show(nearbyint(a)), show(floor(a)), show(ceil(a));
            show(trunc(a)), show(round(a)), show((int)a), show((unsigned)fabs(a)), show(lrint(a)), show(a - a), show(a + 0.0);
            for (int j = 1; j < 8; j++) {
                double b = doubles[j];
                show(a + b), show(a * b), show(a / b), show((float)a - (float)b), show(fma(a, b, 0.1)), show(a < b);
            }
        }
        for (int i = 0; i < 5; i++) {
            long long n = integers[i];
            show((float)(int)n), show((float)(unsigned)n), show((double)(unsigned)n);
#if __SIZEOF_POINTER__ == 8
            show((float)n), show((double)n);
#endif
#if __SIZEOF_POINTER__ == 8 && !defined STRICT
            show((float)(unsigned long long)n), show((double)(unsigned long long)n);
#endif
        }
        puts("");
    }
#ifdef STRICT
    double zero = doubles[0], one = doubles[1], nan = zero / zero;
#define RAISED(expression) (feclearexcept(FE_ALL_EXCEPT), (void)(expression), printf("%x ", fetestexcept(FE_ALL_EXCEPT)))
    RAISED(one / zero), RAISED(one / zero), RAISED(one / 3), RAISED(one + one), RAISED(DBL_MAX * 2), RAISED(zero / zero);
    RAISED(nan == one), RAISED(__builtin_isless(nan, one)), RAISED(zero ? one / zero : one), RAISED((float)0.1);
#ifndef __powerpc__
    RAISED(nan < one);
#endif
#endif
}
