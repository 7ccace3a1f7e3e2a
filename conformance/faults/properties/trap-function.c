// A trap calls the function that `-ftrap-function` names.
#include <stdio.h>
#include <stdlib.h>
void on_trap(void) { puts("handled"); exit(0); }
int main(void) { __builtin_trap(); }
