// With branch protection: a second return from setjmp, and a long chain of indirect tail calls.
#include <setjmp.h>
#include <stdio.h>

static jmp_buf mark;
static long step(long);
static long (*volatile next)(long) = step;

static long step(long count) {
    if (!count) {
        longjmp(mark, 7);
    }
    __attribute__((musttail)) return next(count - 1);
}

int main(void) {
    int status = setjmp(mark);
    printf("%d\n", status);
    return status ? 0 : step(3000000);
}
