/* Loops whose accesses have conditions. A lane that is not chosen lies in a page that is closed. */
// build: hosted -D_DEFAULT_SOURCE
// build gathers: hosted -D_DEFAULT_SOURCE -mtune=skylake
// selects: VMASKMOVPSYrm VMASKMOVPSYmr VMASKMOVPDYmr

#include <sys/mman.h>

#include "digest.h"

enum { PAGE = 4096, LENGTH = 160, OPEN = 101 };

#define LOOPS(T) \
    NOINLINE void copy_##T(T *restrict to, const T *restrict from, const int *restrict wanted) { \
        for (int i = 0; i < LENGTH; i++) \
            if (wanted[i] > 0) to[i] = from[i] + 1; \
    } \
    NOINLINE void look_up_##T(T *restrict to, const T *restrict from, const int *restrict wanted) { \
        for (int i = 0; i < LENGTH; i++) \
            if (wanted[i] > 0) to[i] = from[wanted[i] + i] * 3; \
    } \
    static void try_##T(const int *wanted) { \
        T *to = (T *)before_closed_page() - OPEN, *from = (T *)before_closed_page() - OPEN - 1; \
        for (int i = 0; i <= OPEN; i++) from[i] = 3 * i; \
        copy_##T(to, from + 1, wanted); \
        note_bytes(to, OPEN * sizeof *to); \
        look_up_##T(to, from, wanted); \
        note_bytes(to, OPEN * sizeof *to); \
        report(#T); \
    }

static void *before_closed_page(void) {
    char *pages = mmap(0, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + PAGE, PAGE, PROT_NONE)) __builtin_trap();
    return pages + PAGE;
}

LOOPS(u32)
LOOPS(u64)
LOOPS(float)
LOOPS(double)

int main(void) {
    int wanted[LENGTH];
    for (int i = 0; i < LENGTH; i++) wanted[i] = OPAQUE(i < OPEN && i % 5 != 3);
    try_u32(wanted), try_u64(wanted), try_float(wanted), try_double(wanted);
    return 0;
}
