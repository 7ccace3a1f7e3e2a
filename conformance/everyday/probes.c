// An array of a varying size must run into the guard page, and not jump over it.
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PART = 1 << 20, GUARD = 1 << 16 };

static void stop(int signal) { _exit(write(1, "guarded\n", 8) != 8 || signal != SIGSEGV); }

__attribute__((noinline)) static long fill(long size) {
    volatile char bytes[size + 1];
    bytes[0] = 1, bytes[size] = 2;
    return bytes[0] + bytes[size];
}

static void *start(void *room) {
    sigaltstack(&(stack_t){.ss_sp = room, .ss_size = PART / 4}, 0);
    for (long size = 0; size < PART / 2; size = size * 3 + 1) {
        printf("%ld ", fill(size));
    }
    fflush(stdout);
    return (void *)fill(PART + PART / 2);
}

int main(void) {
    char *memory = mmap(0, 2 * PART + GUARD, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pthread_attr_t attributes;
    pthread_t thread;
    mprotect(memory + PART, GUARD, PROT_NONE);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = stop, .sa_flags = SA_ONSTACK}, 0);
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, memory + PART + GUARD, PART);
    pthread_create(&thread, &attributes, start, memory);
    pthread_join(thread, 0);
    return 1;
}
