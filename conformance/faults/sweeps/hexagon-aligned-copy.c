/* `va_arg` aligns an address, so the caller's stack must be aligned for the copy, at any depth. */
#include <stdarg.h>

typedef struct __attribute__((aligned(32))) { int words[8]; } Block;

__attribute__((noinline)) int first(int count, ...) {
    va_list list;
    va_start(list, count);
    int word = va_arg(list, Block).words[0];
    va_end(list);
    return word;
}

__attribute__((noinline)) int pass(void) { return first(0, (Block){{5, 6, 7, 8, 9, 10, 11, 12}}); }

int main(void) {
    int status = 5;
    for (volatile int size = 8; size <= 32; size += 8) {
        volatile char padding[size];
        padding[0] = 0;
        int word = pass();
        if (word != 5) status = word;
    }
    return status;
}
