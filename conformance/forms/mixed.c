/* A little of all that the flags of a compiler change. */
#include <math.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

#define APART __attribute__((noinline))

int größe = 3;
int spaced __asm__("a name: with #, 'quotes' and 世界") = 4;
extern int absent __attribute__((weak));
int (*volatile printer)(const char *) = puts;

_Thread_local int exported = 1;
static _Thread_local char hidden[8] = "thread";
_Thread_local long early __attribute__((tls_model("initial-exec"))) = 3;

static void *change(void *step) {
    exported += *(int *)step, hidden[0] -= 32, early *= 5;
    printf("%d %s %ld\n", exported, hidden, early);
    return __builtin_thread_pointer();
}

APART long double quadruple(int count, ...) {
    va_list list;
    long double sum = 0;
    va_start(list, count);
    while (count--) sum += sqrtl(va_arg(list, long double)) / 3;
    va_end(list);
    return sum < 0 ? -sum : fmal(sum, sum, (__int128)sum);
}

APART _Float16 half(const _Float16 *values, int count, _Float16 scale) {
    _Float16 sum = 0;
    for (int i = 0; i < count; i++) sum += values[i] > 1 ? values[i] * scale : (_Float16)i;
    return sum;
}

APART void extremes(double a, double b) {
    printf("%g %g\n", __builtin_fminimum_num(a, b), (double)__builtin_fmaximum_numf(a, b));
}

APART int größter_schritt(int n) {
    static void *const labels[] = {&&gerade, &&überzählig};
    int schritte[n], größter = 0;
    for (int i = 0; i < n; i++) {
        goto *labels[i & 1];
    überzählig:
        schritte[i] = i * größe;
        continue;
    gerade:
        switch (i) {
        case 0: schritte[i] = printer("zero") < 0; break;
        case 2: schritte[i] = spaced; break;
        default: schritte[i] = &absent ? absent : -i;
        }
    }
    for (int i = 0; i < n; i++) größter = schritte[i] > größter ? schritte[i] : größter;
    return größter;
}

int main(void) {
    pthread_t thread;
    void *other;
    if (pthread_create(&thread, 0, change, &größe) || pthread_join(thread, &other)) return 1;
    printf("%d\n", change(&spaced) != other);
#ifdef __aarch64__
    __builtin_arm_yield(), __builtin_arm_dmb(11), __builtin_arm_dsb(15), __builtin_arm_isb(15);
#else
    __builtin_ia32_pause(), __builtin_ia32_lfence(), __builtin_ia32_sfence(), __builtin_ia32_mfence();
#endif

    _Float16 halves[] = {0.5, 1.25, 1000.5, 3.14159};
    long double wide = quadruple(3, 2.0L, 1e40L, (long double)halves[3]);
    printf("%.18Lg %a %a\n", wide, (double)half(halves, 4, 0.3), (double)(_Float16)(1 / (long double)größe));
    extremes(NAN, 2), extremes(-3, __builtin_nans("")), extremes(0.0, -0.0), extremes(5, 1);
    printf("%d\n", größter_schritt(40));
    return 0;
}
