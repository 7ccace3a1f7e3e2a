#include <stdarg.h>
int widen(signed char a, unsigned short b, _Bool c) { return a + b + c; }
int sum(int count, ...) {
    va_list list;
    va_start(list, count);
    double total = 0;
    while (count--) total += va_arg(list, double);
    return total;
}
