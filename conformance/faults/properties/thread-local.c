// Some systems emulate thread-local variables.
__thread int y = 3; int f(void){return y;}
