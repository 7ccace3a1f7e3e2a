// A thread that ends is unwound by force, which runs the clean-ups of C.
#include <pthread.h>
#include <stdio.h>

static void say(int *number) { printf("cleaned %d\n", *number); }

__attribute__((noinline)) static void descend(int depth) {
    __attribute__((cleanup(say))) int own = depth * 3;
    depth ? descend(depth - 1) : pthread_exit(0);
}

static void *start(void *unused) { return descend(3), unused; }

int main(void) {
    pthread_t thread;
    return pthread_create(&thread, 0, start, 0) || pthread_join(thread, 0);
}
