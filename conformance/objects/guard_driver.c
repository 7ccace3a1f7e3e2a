// Runs a large frame on a stack that is too small. It must stop at the guard page, and not pass it.
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

long beyond_pages(long, int, int, int, int, int, int, int, int, int);
void use(volatile void *address) { (void)address; }
long opaque(long value) { return value; }
void jump_back(void *place) { (void)place; }

static char *guard, spare[1 << 16];

static void stopped(int signal, siginfo_t *info, void *context) {
    (void)signal, (void)context;
    _exit((unsigned long)((char *)info->si_addr - guard) < 4096 ? 0 : 2);
}

static void run(void) { beyond_pages(0, 1, 2, 3, 4, 5, 6, 7, 8, 9); }

int main(void) {
    ucontext_t outer, inner;
    guard = (char *)mmap(0, 1 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + (1 << 19);
    mprotect(guard, 4096, PROT_NONE);
    sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = stopped, .sa_flags = SA_SIGINFO | SA_ONSTACK}, 0);
    getcontext(&inner);
    inner.uc_stack = (stack_t){.ss_sp = guard, .ss_size = 5 * 4096}, inner.uc_link = &outer;
    makecontext(&inner, run, 0);
    swapcontext(&outer, &inner);
    return 1;
}
