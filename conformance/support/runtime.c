/* What a freestanding program has in place of a C library: start-up, output, and the
   memory functions that compiled code calls. */
#include <stddef.h>
#include <stdint.h>

#if defined __aarch64__
enum { SYS_WRITE = 64, SYS_EXIT = 93 };

static long system_call(long number, long x, long y, long z) {
    register long n __asm__("x8") = number, a __asm__("x0") = x, b __asm__("x1") = y, c __asm__("x2") = z;
    __asm__ volatile("svc #0" : "+r"(a) : "r"(n), "r"(b), "r"(c) : "memory");
    return a;
}
#else
#error "this machine's system calls are missing"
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

_Noreturn void exit(int status) {
    flush();
    for (;;) system_call(SYS_EXIT, status, 0, 0);
}

_Noreturn void abort(void) { exit(134); }

int main(void);

void _start(void) { exit(main()); }

void *memcpy(void *to, const void *from, size_t n) {
    for (size_t i = 0; i < n; i++) ((char *)to)[i] = ((const char *)from)[i];
    return to;
}

void *memmove(void *to, const void *from, size_t n) {
    if ((uintptr_t)to <= (uintptr_t)from) return memcpy(to, from, n);
    while (n--) ((char *)to)[n] = ((const char *)from)[n];
    return to;
}

void *memset(void *to, int c, size_t n) {
    while (n--) ((char *)to)[n] = (char)c;
    return to;
}

int memcmp(const void *a, const void *b, size_t n) {
    for (const unsigned char *p = a, *q = b; n--; p++, q++)
        if (*p != *q) return *p - *q;
    return 0;
}

int bcmp(const void *a, const void *b, size_t n) { return memcmp(a, b, n); }

size_t strlen(const char *s) {
    size_t n = 0;
    while (s[n]) n++;
    return n;
}
