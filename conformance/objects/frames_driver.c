// Runs the functions of frames.c on a stack that has room for all of them.
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <sys/mman.h>

typedef long Frame(long, int, int, int, int, int, int, int, int, int);
Frame small, beyond_pairs, beyond_pages, aligned, huge;
__attribute__((weak)) Frame dynamic, both;
long twice(long), bytes(unsigned char *, unsigned char, unsigned char, unsigned char), updates(long *, __int128 *, long);

void use(volatile void *address) { (void)address; }
long opaque(long value) { return value; }
void jump_back(jmp_buf place) { longjmp(place, 1); }

static void *run(void *nothing) {
    Frame *all[] = {small, beyond_pairs, beyond_pages, aligned, huge, dynamic, both};
    for (int index = 0; index < 7 && all[index]; index++) printf("%ld\n", all[index](index, 1, 2, 3, 4, 5, 6, 7, 8, 9));
    unsigned char some[] = {9, 200, 7, 130, 5, 4, 250, 2, 1, 8};
    long word = 12;
    __int128 pair = 0;
    printf("%ld %ld %ld\n", twice(3), bytes(some, 1, 150, 3), updates(&word, &pair, 10));
    return nothing;
}

int main(void) {
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, mmap(0, 5ul << 30, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0), 5ul << 30);
    return pthread_create(&thread, &attributes, run, 0) || pthread_join(thread, 0);
}
