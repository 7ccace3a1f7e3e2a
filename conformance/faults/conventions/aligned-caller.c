#include "aligned.h"

__attribute__((noinline)) static int call(void) { return sum(100, 20, (Aligned)EIGHT, 3) - 131; }

/* The stack starts at each multiple of 8. */
int main(void) {
    int faults = 0;
    for (volatile int bytes = 8; bytes <= 32; bytes += 8) {
        volatile char gap[bytes];
        gap[0] = 0;
        faults += call() != 0;
    }
    return faults;
}
