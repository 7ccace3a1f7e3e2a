/* The parts of the tests of `musttail` that only a C compiler can write for every machine. */
#include <stdarg.h>

/* Whether the list holds 1, 1.5, 2, 2.5 and so on: more than any machine has registers for. */
int has_unnamed(va_list *list) {
    for (int i = 1; i <= 14; i++)
        if (va_arg(*list, int) != i || va_arg(*list, double) != i + 0.5) return 0;
    return 1;
}

/* A call to it, with other arguments, overwrites the registers in which they pass. */
void overwrite(int count, ...) { (void)count; }
