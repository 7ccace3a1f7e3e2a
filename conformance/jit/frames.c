// Prints which of its own frames the unwinder finds, and gives a debugger a place to stop.

#include <stdio.h>
#include <stdlib.h>
#include <unwind.h>

int main(void);

int levels = 3;

static int descents, reached_main;

__attribute__((noinline)) static int descend(int left);

static _Unwind_Reason_Code count(struct _Unwind_Context *context, [[maybe_unused]] void *nothing) {
    _Unwind_Ptr start = _Unwind_GetRegionStart(context);
    descents += start == (_Unwind_Ptr)descend;
    reached_main |= start == (_Unwind_Ptr)main;
    return _URC_NO_REASON;
}

__attribute__((noinline)) void innermost(void) {
    [[maybe_unused]] volatile int reason = _Unwind_Backtrace(count, NULL);
}

static int descend(int left) {
    volatile int kept = left;
    if (left)
        descend(left - 1);
    else
        innermost();
    return kept;
}

static int compare([[maybe_unused]] const void *a, [[maybe_unused]] const void *b) { return descend(levels) - levels; }

int main(void) {
    // This puts the C library's frames between the program's own.
    char pair[2] = {0};
    qsort(pair, 2, 1, compare);
    printf("%d descents, %s\n", descents, reached_main ? "and main" : "alone");
}
