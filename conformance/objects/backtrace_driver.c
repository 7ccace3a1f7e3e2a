// Stops at each instruction that the functions of frames.c run, and unwinds from there. That must
// reach `main`, and on the way give `enter` back the values that it has put in preserved registers.
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unwind.h>

void use(volatile void *address) { (void)address; }
long opaque(long value) { return value; }
void jump_back(void *place) { (void)place; }

int main(void);
void small(), beyond_pairs(), beyond_pages(), aligned(), leaf(), several_exits();
__attribute__((weak)) void dynamic(), both();
static long stops, failures;

#ifdef __x86_64__
#define PRESERVED(do) do(rbx, 3) do(r12, 12) do(r13, 13) do(r14, 14) do(r15, 15)
#define SET(name, number) "mov $" #number ", %%" #name "\n"
#define CALL "mov %1, %%rdi; pushf; orl $256, (%%rsp); popf; call *%0; pushf; andl $~256, (%%rsp); popf"
#define CHANGED "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11"
#else
#define PRESERVED(do) do(x19, 19) do(x20, 20) do(x21, 21) do(x22, 22) do(x23, 23) do(x24, 24) do(x25, 25) do(x26, 26) do(x27, 27) do(x28, 28)
#define SET(name, number) "mov " #name ", " #number "\n"
#define CALL "ldr x0, %1; ldr x1, %0; blr x1"
#define CHANGED "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14", "x15", "x16", "x17", "x30"
#endif
#define NAME(name, number) #name,
#define DIFFERS(name, number) || _Unwind_GetGR(context, number) != number

static void (*callee)();
static long argument;

__attribute__((noinline)) static void enter(void) {
    volatile char arguments[64];
    opaque((long)arguments), ((void (*volatile)(volatile void *))use)(arguments);
    __asm__ volatile(PRESERVED(SET) CALL : : "m"(callee), "m"(argument) : PRESERVED(NAME) CHANGED, "memory", "cc");
}

// The state is 1 once it is past `enter`, and 2 in `main`.
static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *data) {
    int *state = data;
    void *function = (void *)_Unwind_GetRegionStart(context);
    if (function == enter) *state = !(0 PRESERVED(DIFFERS));
    if (function == main && *state == 1) *state = 2;
    return _URC_NO_REASON;
}

static void unwind(void *address) {
    int state = 0;
    _Unwind_Backtrace(visit, &state);
    stops++;
    if (state != 2) failures++, printf("lost %ld bytes into %p\n", (long)((char *)address - (char *)callee), callee);
}

#ifdef __x86_64__
static void stopped(int signal, siginfo_t *info, void *context) {
    (void)signal, (void)context;
    if (_Unwind_FindEnclosingFunction((char *)info->si_addr + 1) == callee) unwind(info->si_addr);
}

static void step_through(void) { enter(); }
#else
// The machine has no single steps, so each instruction in turn is replaced by one that traps.
static unsigned *replaced, original;

static void put(unsigned word) {
    *replaced = word;
    __builtin___clear_cache((char *)replaced, (char *)(replaced + 1));
}

static void stopped(int signal, siginfo_t *info, void *context) {
    (void)signal, (void)context;
    put(original);
    unwind(info->si_addr);
}

static void step_through(void) {
    mprotect((void *)((long)callee & -4096), 8192, PROT_READ | PROT_WRITE | PROT_EXEC);
    for (replaced = (unsigned *)callee; _Unwind_FindEnclosingFunction((char *)replaced + 1) == callee; replaced++)
        original = *replaced, put(0), enter(), put(original);
}
#endif

int main(void) {
    void (*all[])() = {small, beyond_pairs, beyond_pages, aligned, leaf, several_exits, dynamic, both};
    struct sigaction action = {.sa_sigaction = stopped, .sa_flags = SA_SIGINFO};
    sigaction(SIGTRAP, &action, 0), sigaction(SIGILL, &action, 0);
    for (int index = 0; index < 8 && all[index]; index++)
        for (callee = all[index], argument = 1; argument < (callee == several_exits ? 4 : 2); argument++) step_through();
    return failures > 0 || stops < 500;
}
