/* What freestanding programs use of the C library's header. */
#pragma once

#include <stddef.h>

int printf(const char *, ...), getchar(void), putchar(int), puts(const char *);
