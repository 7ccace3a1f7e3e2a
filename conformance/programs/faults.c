/* Which accesses happen, as a page that faults reveals: volatile ones stay whole and in order,
   and others never grow or move ahead of their guard. Traps are caught the same way. */
// build: hosted
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "digest.h"

typedef u32 __attribute__((aligned(1))) loose_u32;
typedef u64 __attribute__((aligned(1))) loose_u64;

static sigjmp_buf caught;
static volatile u32 progress;

static void on_signal(UNUSED int signal) { siglongjmp(caught, 1); }

/* `end` is the first byte that faults. Each case says whether it must. */
#define CASES(X) \
    X(unused_volatile_load, 1, (void)*(volatile u8 *)end) \
    X(volatile_load_times_zero, 1, progress = *(volatile u32 *)end & 0) \
    X(volatile_load_not_narrowed, 1, progress = *(volatile loose_u32 *)(end - 1) & 0xff) \
    X(volatile_load_not_truncated, 1, progress = (u32) * (volatile loose_u64 *)(end - 4)) \
    X(volatile_update_not_narrowed, 1, *(volatile loose_u32 *)(end - 2) |= 1) \
    X(volatile_order, 1, ({ \
          progress = 1; \
          u32 value = *(volatile u8 *)end; \
          progress = 2; \
          progress = value + 7; \
      })) \
    X(volatile_copy, 1, ({ UNUSED struct { u8 bytes[9]; } copy = *(volatile __typeof(copy) *)(end - 8); })) \
    X(last_byte, 0, progress += end[-1]) \
    X(last_float, 0, progress = (u32)-((float *)end)[-1]) \
    X(last_odd_fields, 0, ({ \
          struct __attribute__((packed)) { u64 a : 20, b : 36; } *p = (void *)(end - 7); \
          progress = (u32)(p->b += p->a); \
      })) \
    X(last_bytes_copied, 0, (__builtin_memcpy(end - 64, end - 7, 7), __builtin_memcpy(end - 13, end - 64, 13))) \
    X(last_bytes_set, 0, __builtin_memset(end - 11, 3, 11)) \
    X(guarded_load, 0, progress = progress > 99 ? *end : 5) \
    X(prefetch, 0, __builtin_prefetch(end + 8)) \
    X(trap, 1, (progress = 3, __builtin_trap())) \
    X(trap_not_taken, 0, progress > 99 ? __builtin_trap() : (void)0) \
    X(debug_trap, 1, (progress = 4, __builtin_debugtrap()))

#define DEFINE(name, faults, ...) \
    NOINLINE void name(UNUSED u8 *end) { __VA_ARGS__; }

CASES(DEFINE)

NOINLINE int run(const char *name, void (*function)(u8 *), u8 *end, int must_fault) {
    volatile int faulted = 1;
    progress = 0;
    if (!sigsetjmp(caught, 1)) function(end), faulted = 0;
    note((u64)faulted), note(progress);
    report(name);
    return faulted != must_fault;
}

int main(void) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    u8 *pages = mmap(0, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + page, page, PROT_NONE)) return 2;
    signal(SIGSEGV, on_signal), signal(SIGILL, on_signal), signal(SIGTRAP, on_signal);

    int wrong = 0;
#define RUN(name, faults, ...) wrong |= run(#name, name, pages + page, faults);
    CASES(RUN)
    return wrong;
}
