/* An empty struct takes no word among the arguments, whether it is named or not. */
#include <stdarg.h>

typedef struct { char none[0]; } Empty;

__attribute__((noinline)) long unnamed(int count, ...) {
    va_list list;
    va_start(list, count);
    (void)va_arg(list, Empty);
    long value = va_arg(list, long);
    va_end(list);
    return value;
}

__attribute__((noinline)) long named(long a, Empty empty, long b) { return (void)empty, a - b; }

long (*volatile through)(long, Empty, long) = named;

int main(void) {
    Empty empty;
    return unnamed(1, empty, 4L) + through(9, empty, 6);
}
