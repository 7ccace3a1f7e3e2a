void consume(__builtin_va_list list);

void forward(int first, ...) {
    __builtin_va_list list;
    __builtin_va_start(list, first);
    consume(list);
}
