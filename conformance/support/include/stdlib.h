/* What freestanding programs use of the C library's header. */
#pragma once

#include <stddef.h>

void *malloc(size_t), *calloc(size_t, size_t), free(void *);
_Noreturn void exit(int), abort(void);
