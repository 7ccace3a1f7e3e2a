// Prints how many of its own frames the unwinder finds, and gives a debugger a place to stop.

#include <stdio.h>
#include <unwind.h>

int main(void);

int levels = 3;

struct tally {
    int own, others;
};

__attribute__((noinline)) static int descend(int left, struct tally *tally);

static _Unwind_Reason_Code count(struct _Unwind_Context *context, void *argument) {
    struct tally *tally = argument;
    _Unwind_Ptr start = _Unwind_GetRegionStart(context);
    if (start == (_Unwind_Ptr)descend || start == (_Unwind_Ptr)main)
        tally->own++;
    else
        tally->others++;
    return _URC_NO_REASON;
}

__attribute__((noinline)) void innermost(struct tally *tally) { _Unwind_Backtrace(count, tally); }

static int descend(int left, struct tally *tally) {
    volatile int kept = left;
    if (left)
        descend(left - 1, tally);
    else
        innermost(tally);
    return kept;
}

int main(void) {
    struct tally tally = {0, 0};
    descend(levels, &tally);
    printf("%d frames of its own, %s\n", tally.own, tally.others > 2 ? "and the host's" : "alone");
}
