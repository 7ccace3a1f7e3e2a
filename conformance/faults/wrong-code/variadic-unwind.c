// Unwinding passes through a variadic function.
#include <stdarg.h>
void each(void (*f)(int), int n, ...) { va_list a; va_start(a, n); while (n--) f(va_arg(a, int)); va_end(a); }
