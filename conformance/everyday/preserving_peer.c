#include <stdio.h>

__attribute__((preserve_most)) long rare(long number) { return printf("%ld %g\n", number, number * 0.5) + number; }
__attribute__((preserve_most)) void rare_without_result(long number) { printf("%ld\n", number); }
__attribute__((preserve_all)) double rarer(double number) { return printf("%g\n", number) + number; }
