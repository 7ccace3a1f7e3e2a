// Return and frame addresses, and the hooks of -finstrument-functions.
#include <stdio.h>

#define APART __attribute__((noinline, disable_tail_calls))
#define UNHOOKED __attribute__((no_instrument_function))

static int depth;
static void *returns[3], *frames[3];
void *volatile sink;

APART static void *leaf(void) { return __builtin_return_address(0); }

APART static void inner(void) {
    sink = leaf();
    returns[0] = __builtin_return_address(0), frames[0] = __builtin_frame_address(0);
#if defined __x86_64__ || defined __aarch64__
    returns[2] = __builtin_return_address(1), frames[2] = __builtin_frame_address(1);
#endif
}

APART static void outer(void) {
    inner();
    returns[1] = __builtin_return_address(0), frames[1] = __builtin_frame_address(0);
}

int main(void);

UNHOOKED static int is_in(void *address, void *function) { return (unsigned long)((char *)address - (char *)function) < 600; }
UNHOOKED void __cyg_profile_func_enter(void *function, void *site) {
    printf("%*senter %d %d\n", depth++, "", function == inner, function != inner || is_in(site, outer));
}
UNHOOKED void __cyg_profile_func_exit(void *function, void *site) { printf("%*sleave %d %d\n", --depth, "", function == outer, !!site); }

int main(void) {
    outer();
    printf("%d %d %d %d\n", is_in(sink, inner), is_in(returns[0], outer), is_in(returns[1], main), frames[0] < frames[1]);
    printf("%d %d\n", !returns[2] || returns[2] == returns[1], !frames[2] || frames[2] == frames[1]);
}
