#include "aligned.h"
#include <stdarg.h>

int sum(int first, ...) {
    va_list list;
    va_start(list, first);
    int second = va_arg(list, int);
    Aligned third = va_arg(list, Aligned);
    return first + second + LAST(third) + va_arg(list, int);
}
