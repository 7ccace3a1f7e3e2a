// A variable on the stack, through a flat address.
__attribute__((noinline)) void set(volatile int *p) { *p = 7; }

int seven(void) {
    int x = 0;
    set(&x);
    return x;
}
