// Leaves a thread from below the variadic function, so that the clean-up must run.
#include <execinfo.h>
#include <pthread.h>
#include <stdio.h>
void each(void (*f)(int), int n, ...);
static void quit(int x) { void *b[32]; printf("frames %d\n", backtrace(b, 32)); fflush(stdout); pthread_exit(0); }
static void done(int *p) { puts("cleanup ran"); }
static void *t(void *p) { int g __attribute__((cleanup(done))) = 0; each(quit, 1, 5); return 0; }
int main(void) { pthread_t h; pthread_create(&h, 0, t, 0); pthread_join(h, 0); puts("joined"); }
