/* Stands in for Csmith's own header, so that its programs need nothing but putchar. */
#pragma once

#include <float.h>
#include <limits.h>
#include <stdint.h>

int putchar(int);

/* What safe_math.h expects. Its float functions are never called. */
#define STATIC static
#define FUNC_NAME(name) (safe_##name)
#define LOG_INDEX
#define LOG_EXEC
#define UNDEFINED(otherwise) (otherwise)
#define fabs __builtin_fabs
#define fabsf __builtin_fabsf
#include "safe_math.h"

/* Programs trace their variables only on request, which never comes. */
#define printf(...) ((void)0)
#define strcmp __builtin_strcmp

static uint32_t crc32_context = 0xffffffff;

static void platform_main_begin(void) {}
static void crc32_gentab(void) {}

/* A bit at a time: the checksum is Csmith's, and there is no table to fill. A copy at each use
   would be most of the program. */
static __attribute__((noinline)) void transparent_crc(uint64_t value, const char *name, int trace) {
    for (int bit = 0; bit < 64; bit++, value >>= 1)
        crc32_context = crc32_context >> 1 ^ ((crc32_context ^ value) & 1 ? 0xedb88320 : 0);
}

static void platform_main_end(uint32_t checksum, int trace) {
    for (const char *text = "checksum = "; *text; text++) putchar(*text);
    for (int shift = 28; shift >= 0; shift -= 4) putchar("0123456789ABCDEF"[checksum >> shift & 15]);
    putchar('\n');
}
