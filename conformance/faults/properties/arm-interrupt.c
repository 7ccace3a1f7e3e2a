// Handlers return by another instruction than functions.
volatile int n; void g(void);
__attribute__((interrupt("IRQ"))) void h(void) { n++; }
__attribute__((interrupt("IRQ"))) void h2(void) { g(); }
