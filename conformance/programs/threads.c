/* Atomic operations lose no update while threads contend. */
// build: hosted
// build lse: hosted lse
#include <pthread.h>
#include <sched.h>

#include "digest.h"

enum { THREADS = 4, ROUNDS = 30011 };

static u8 bytes[2];
static u16 half;
static u32 word, lock;
static u64 doubleword, exchanged, guarded;

static void *work(void *argument) {
    for (u64 i = 0, id = (uintptr_t)argument; i < ROUNDS; i++) {
        __atomic_fetch_add(&bytes[id & 1], 1 + (u8)id, __ATOMIC_RELAXED);
        __atomic_fetch_sub(&half, 3, __ATOMIC_ACQ_REL);
        __atomic_fetch_xor(&word, (u32)(i * 0x9e3779b1 << id), __ATOMIC_SEQ_CST);
        __atomic_fetch_add(&doubleword, i << 20, __ATOMIC_RELEASE);

        u64 seen = __atomic_load_n(&exchanged, __ATOMIC_RELAXED);
        while (!__atomic_compare_exchange_n(&exchanged, &seen, seen + i, 1, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED)) {}

        while (__atomic_exchange_n(&lock, 1, __ATOMIC_ACQUIRE)) sched_yield();
        guarded += id;
        __atomic_store_n(&lock, 0, __ATOMIC_RELEASE);
    }
    return 0;
}

#define SHOW(variable) note(variable), report(#variable)

int main(void) {
    pthread_t threads[THREADS];
    for (uintptr_t id = 0; id < THREADS; id++)
        if (pthread_create(&threads[id], 0, work, (void *)id)) return 1;
    for (u32 id = 0; id < THREADS; id++) pthread_join(threads[id], 0);
    SHOW(bytes[0]), SHOW(bytes[1]), SHOW(half), SHOW(word), SHOW(doubleword), SHOW(exchanged), SHOW(guarded);
    return 0;
}
