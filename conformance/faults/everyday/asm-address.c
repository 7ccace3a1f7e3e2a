long take(long *p) { long x; __asm__("mov %1, %0" : "=r"(x) : "p"(p)); return x; }
