/* What a freestanding program has in place of a C library: start-up, output, a heap, and the
   memory functions that compiled code calls. */
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SYSTEM_CALL(instruction, NUMBER, A, B, C, ...) \
    static long system_call(long number, long x, long y, long z) { \
        register long n __asm__(NUMBER) = number, a __asm__(A) = x, b __asm__(B) = y, c __asm__(C) = z; \
        __asm__ volatile(instruction : "+r"(n), "+r"(a), "+r"(b), "+r"(c) : : __VA_ARGS__); \
        return a; \
    }

#if defined __aarch64__
SYSTEM_CALL("svc #0", "x8", "x0", "x1", "x2", "memory")
#elif defined __arm__
SYSTEM_CALL("svc #0", "r7", "r0", "r1", "r2", "memory")
#elif defined __hexagon__
SYSTEM_CALL("trap0(#1)", "r6", "r0", "r1", "r2", "memory")
#elif defined __loongarch__
SYSTEM_CALL("syscall 0", "$a7", "$a0", "$a1", "$a2", "memory", "$t0", "$t1", "$t2", "$t3", "$t4", "$t5", "$t6", "$t7", "$t8")
#elif defined __powerpc64__
SYSTEM_CALL("sc", "r0", "r3", "r4", "r5", "memory", "cr0")
#elif defined __riscv
SYSTEM_CALL("ecall", "a7", "a0", "a1", "a2", "memory")
#elif defined __s390x__
SYSTEM_CALL("svc 0", "r1", "r2", "r3", "r4", "memory")
#elif defined __sparc__
SYSTEM_CALL("ta 0x10", "g1", "o0", "o1", "o2", "memory", "cc")
#elif defined __wasm__
__attribute__((import_module("host"), import_name("system_call"))) long system_call(long, long, long, long);
#elif defined __x86_64__
static long system_call(long number, long x, long y, long z) {
    __asm__ volatile("syscall" : "+a"(number) : "D"(x), "S"(y), "d"(z) : "rcx", "r11", "memory");
    return number;
}
#else
#error "this machine's system calls are missing"
#endif

#if defined __aarch64__ || defined __hexagon__ || defined __loongarch__ || defined __riscv
enum { SYS_READ = 63, SYS_WRITE = 64, SYS_EXIT = 93 };
#elif defined __x86_64__
enum { SYS_READ = 0, SYS_WRITE = 1, SYS_EXIT = 60 };
#else
enum { SYS_READ = 3, SYS_WRITE = 4, SYS_EXIT = 1 };
#endif

/* Output is line-buffered, so a crash loses at most an unfinished line. */
static char line[1024];
static long line_length;

static void flush(void) {
    for (long done = 0, n; done < line_length; done += n)
        if ((n = system_call(SYS_WRITE, 1, (long)(line + done), line_length - done)) < 0) break;
    line_length = 0;
}

int putchar(int c) {
    line[line_length++] = (char)c;
    if (c == '\n' || line_length == sizeof line) flush();
    return (unsigned char)c;
}

int getchar(void) {
    static unsigned char block[4096];
    static long next, end;
    if (next == end) next = 0, end = system_call(SYS_READ, 0, (long)block, sizeof block);
    return next < end ? block[next++] : -1;
}

_Noreturn void exit(int status) {
    flush();
    for (;;) system_call(SYS_EXIT, status, 0, 0);
}

_Noreturn void abort(void) { exit(134); }

/* It knows `%s`, `%d`, `%u` and `%x`, with a width, `0`, `-`, `l` and `ll`. */
int printf(const char *format, ...) {
    va_list list;
    va_start(list, format);
    for (; *format; format++) {
        if (*format != '%') {
            putchar(*format);
            continue;
        }
        char style = *++format, digits[24] = "", *text = digits + sizeof digits - 1;
        size_t width = 0, longs = 0;
        for (format += style == '-'; *format >= '0' && *format <= '9'; format++) width = 10 * width + *format - '0';
        for (; *format == 'l'; format++) longs++;
        if (*format == 's') {
            text = va_arg(list, char *);
        } else {
            uint64_t n = longs > 1 ? va_arg(list, uint64_t) : longs ? va_arg(list, unsigned long) : va_arg(list, unsigned);
            unsigned base = *format == 'x' ? 16 : 10, is_negative = *format == 'd' && (int)n < 0;
            if (is_negative) n = -(unsigned)n;
            do *--text = "0123456789abcdef"[n % base];
            while (n /= base);
            if (is_negative) *--text = '-';
        }
        for (; style != '-' && width > strlen(text); width--) putchar(style == '0' ? '0' : ' ');
        for (; *text; text++, width -= width > 0) putchar(*text);
        while (width--) putchar(' ');
    }
    va_end(list);
    return 0;
}

int puts(const char *text) { return printf("%s\n", text); }

/* WebAssembly's host calls `main` itself, since llc alone gives that parameters and isel does not. */
#ifndef __wasm__
int main(void);

void start(void) { exit(main()); }
#endif

/* These let a function write into its caller's frame, so there must be one. */
#if defined __s390x__
__asm__(".text\n.globl _start\n_start: aghi %r15, -160\n jg start");
#elif defined __powerpc64__
__asm__(".text\n.globl _start\n_start: stdu 1, -128(1)\n bcl 20, 31, 1f\n1: mflr 2\n"
        "addis 2, 2, .TOC.-1b@ha\n addi 2, 2, .TOC.-1b@l\n bl start\n nop");
#elif defined __sparc__
__asm__(".text\n.globl _start\n_start: call start\n add %sp, -192, %sp");
#elif defined __x86_64__
/* A function counts on a return address below an aligned stack. */
__asm__(".text\n.globl _start\n_start: call start");
#elif !defined __wasm__
void _start(void) __attribute__((alias("start")));
#endif

/* The heap is never reused, so each block starts out as zeros. */
void *malloc(size_t size) {
    static _Alignas(16) char heap[16 << 20];
    static size_t used;
    if (size > sizeof heap - used) return NULL;
    used += (size + 15) & ~(size_t)15;
    return heap + used - ((size + 15) & ~(size_t)15);
}

void *calloc(size_t count, size_t size) { return malloc(count * size); }

void free(void *block) { (void)block; }

/* Whole words where that is possible keep these a small share of a program's instructions. */
typedef uintptr_t __attribute__((may_alias)) word;
#define ARE_WORDS(a, b) ((((uintptr_t)(a) | (uintptr_t)(b)) & (sizeof(word) - 1)) == 0)

void *memcpy(void *to, const void *from, size_t n) {
    size_t i = 0;
    if (ARE_WORDS(to, from))
        for (; n - i >= sizeof(word); i += sizeof(word)) *(word *)((char *)to + i) = *(const word *)((const char *)from + i);
    for (; n - i >= 16; i += 16) {
        char block[16];
        __builtin_memcpy_inline(block, (const char *)from + i, 16);
        __builtin_memcpy_inline((char *)to + i, block, 16);
    }
    for (; i < n; i++) ((char *)to)[i] = ((const char *)from)[i];
    return to;
}

void *memmove(void *to, const void *from, size_t n) {
    if ((uintptr_t)to <= (uintptr_t)from) return memcpy(to, from, n);
    while (n--) ((char *)to)[n] = ((const char *)from)[n];
    return to;
}

void *memset(void *to, int c, size_t n) {
    for (; n && !ARE_WORDS(to, n); n--) ((char *)to)[n - 1] = (char)c;
    for (n /= sizeof(word); n; n--) ((word *)to)[n - 1] = (unsigned char)c * (UINTPTR_MAX / 255);
    return to;
}

int memcmp(const void *a, const void *b, size_t n) {
    const unsigned char *p = a, *q = b;
    if (ARE_WORDS(a, b))
        for (; n >= sizeof(word) && *(const word *)p == *(const word *)q; n -= sizeof(word)) p += sizeof(word), q += sizeof(word);
    for (; n--; p++, q++)
        if (*p != *q) return *p - *q;
    return 0;
}

int bcmp(const void *a, const void *b, size_t n) { return memcmp(a, b, n); }

size_t strlen(const char *s) {
    size_t n = 0;
    while (s[n]) n++;
    return n;
}

/* llc calls the memory functions by the names that ARM's ABI has for them. */
#ifdef __arm__
#define ARM_NAMES(align) \
    void __aeabi_memcpy##align(void *to, const void *from, size_t n) { memcpy(to, from, n); } \
    void __aeabi_memmove##align(void *to, const void *from, size_t n) { memmove(to, from, n); } \
    void __aeabi_memset##align(void *to, size_t n, int c) { memset(to, c, n); } \
    void __aeabi_memclr##align(void *to, size_t n) { memset(to, 0, n); }
ARM_NAMES()
ARM_NAMES(4)
ARM_NAMES(8)

/* libgcc refers to these, on a division by zero and in its tables for unwinding. */
int raise(int signal) { exit(128 + signal); }
void __aeabi_unwind_cpp_pr0(void) {}
void __aeabi_unwind_cpp_pr1(void) {}
#endif

#define EXTREME(T, name, wins) T name(T a, T b) { return b != b || a wins b ? a : b; }
EXTREME(float, fminf, <) EXTREME(float, fmaxf, >) EXTREME(double, fmin, <) EXTREME(double, fmax, >)
