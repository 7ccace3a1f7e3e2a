#include <stdarg.h>

struct Pair {
    long double first, second;
};

long double many(int n, double x, long double a, long double b, long double c, long double d, long double e, long double f, long double g, float y) {
    return ((((((n + x) * a + b) * 3 + c) * 3 + d) * 3 + e) * 3 + f) * 3 + g - y;
}

struct Pair swapped(struct Pair pair) { return (struct Pair){pair.second, pair.first}; }

_Complex long double squared(_Complex long double z) { return z * z; }

long double sum(int count, ...) {
    long double total = 0;
    va_list list;
    va_start(list, count);
    while (count--) {
        total = total * 2 + va_arg(list, long double);
    }
    va_end(list);
    return total;
}
