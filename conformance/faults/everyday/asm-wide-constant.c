typedef int Wide __attribute__((vector_size(16)));
void wide(void) { __asm__ volatile("@ %Q0 %R0" : : "r"((Wide){1})); }
