// The module's assembly ends in Thumb, before the code that variadic functions share.
__asm__(".text\n.thumb\n.thumb_func\nhelper: bx lr\n");

static int second(int first, ...) {
    __builtin_va_list list;
    __builtin_va_start(list, first);
    return __builtin_va_arg(list, int);
}

int main(void) {
    int (*volatile call)(int, ...) = second;
    return call(1, 42);
}
