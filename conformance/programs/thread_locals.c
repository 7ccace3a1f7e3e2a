/* Each thread has its own copy of this module's variables, and of the peer's. */
// build: peer hosted
// build pie: peer pie
// build shared: peer shared -ftls-model=initial-exec
#include "digest.h"
#include <pthread.h>

extern _Thread_local u64 theirs[3];
u64 their_view(int index);

#ifdef PEER
_Thread_local u64 theirs[3] = {10, 20, 30};
u64 their_view(int index) { return theirs[index]; }
#else
_Thread_local u32 ours = 7;
static _Thread_local u8 bytes[5];

/* It uses no other symbol, so nothing else sets up the table of offsets. */
NOINLINE u64 add_to_theirs(u64 amount) { return theirs[1] += amount; }

static void *work(void *amount) {
    note(add_to_theirs((u64)(unsigned long)amount));
    note(ours *= 3);
    note(++bytes[(unsigned long)amount]);
    note(their_view(1));
    return 0;
}

int main(void) {
    pthread_t other;
    work((void *)1);
    if (pthread_create(&other, 0, work, (void *)4) || pthread_join(other, 0)) return 1;
    work((void *)1);
    report("copies");
    return 0;
}
#endif
