void callee(void);
void go(void) { __asm__ volatile("bl %0" : : "X"(callee) : "lr"); }
