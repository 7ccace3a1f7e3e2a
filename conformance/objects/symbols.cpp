// One of two modules that share inline functions, templates and their variables.
#include "shared.h"

extern "C" {
extern int nowhere __attribute__((weak));
__attribute__((weak)) int replaced() { return 1; }
__attribute__((visibility("hidden"))) int hidden = 7;
__attribute__((visibility("protected"))) int kept_here() { return hidden; }

int table[4] = {10, 20, 30, 40};
extern int same_table[4] __attribute__((alias("table")));
int *const third = &table[2];
alignas(4096) char page[10] = {1};
char zeros[100000];

static int fast() { return 5; }
static int (*choose())() { return fast; }
int chosen() __attribute__((ifunc("_ZL6choosev")));

__attribute__((section("listed"), retain, used)) static int first_listed = 3;
extern int __start_listed[], __stop_listed[];
__attribute__((retain, used)) static const char retained[] = "kept although unused";
__attribute__((cold, noinline)) int seldom() { return 8; }
__attribute__((hot, noinline)) int often() { return 9; }
int unused_function() { return 0; }
}

thread_local int counted = 4;
thread_local long from_zero;
static thread_local int own_count = 6;

__attribute__((constructor(300))) static void later() { puts("constructor 300"); }
__attribute__((constructor(101))) static void earlier() { puts("constructor 101"); }
__attribute__((destructor(200))) static void last() { puts("destructor 200"); }
static Announced plain("plain");

int run() {
    int listed = 0;
    for (int *member = __start_listed; member < __stop_listed; member++) listed += *member;
    volatile auto address = (unsigned long)page;
    printf("%d %d %d %d %d %d %lu\n", &nowhere == nullptr, replaced(), kept_here(), same_table[1], *third, chosen(), address % 4096);
    int first = next();
    printf("%d %d %d %d\n", listed, first, next_there(), seldom() + often() + zeros[99999]);
    printf("%d %ld %d %d\n", ++counted, ++from_zero, ++own_count, count_there());
    printf("%d %d %ls\n", Once<int>::value.length, make_shape()->sides(), L"wide");
    return 0;
}
