// flags: -O2 -fexceptions (as some distributions build C). Right: prints b.
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>
static void undo(void *p){ puts(p); }
int main(void){ pthread_cleanup_push(undo, "b"); usleep(1); pthread_cleanup_pop(1); }
