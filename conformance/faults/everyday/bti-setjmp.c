// flags: -O2 -mbranch-protection=standard. Right: compiles, `bti j` after the call.
#include <setjmp.h>
jmp_buf env;
int mark(void) { return setjmp(env) ? 1 : 2; }
