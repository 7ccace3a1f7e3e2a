#include "loose.h"
#include <stdarg.h>

int sum(int first, ...) {
    va_list list;
    va_start(list, first);
    first += va_arg(list, Two)[1];
    first += va_arg(list, int);
    first += va_arg(list, Three)[2];
    first += va_arg(list, Five)[4];
    first += va_arg(list, Six)[5];
    return first + va_arg(list, int);
}
