extern char table[];
void go(void) { __asm__ volatile("call %P0" : : "m"(table[0])); }
