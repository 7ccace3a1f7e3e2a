/* Stack protectors find their secret through the thread's pointer. */
// build: hosted -fstack-protector-all
// selects: __stack_chk_fail x13 28688

#include "digest.h"

int main(void) {
    FOR_PAIRS("protected", note_bytes(&a, sizeof a));
    return 0;
}
