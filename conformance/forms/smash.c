/* Each argument names a function that then overflows an object in its frame. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline))

static volatile size_t excess;

APART static void fill(void *object, size_t size) {
    for (size_t i = 0; i < size + excess; i++) ((volatile char *)object)[i] = 'A';
}

APART static int touch(volatile long *object) { return (int)*object; }

APART int twice(int x) { return 2 * x; }

/* Eight bytes too many reach the guard only if nothing lies between. */
APART static int buffer(int x) {
    volatile long before = x;
    char bytes[32];
    volatile long after = x;
    fill(bytes, sizeof bytes);
    return touch(&before) + touch(&after);
}

APART static int small(int x) {
    long scalar = x;
    int words[1];
    fill(words, sizeof words);
    return touch(&scalar);
}

APART static int scalar(int x) {
    long word;
    fill(&word, sizeof word);
    return x;
}

APART static int large(int x) {
    volatile long before = x;
    char bytes[70000];
    fill(bytes, sizeof bytes);
    return touch(&before);
}

APART static int tail(int x) {
    char bytes[16];
    fill(bytes, sizeof bytes);
    __attribute__((musttail)) return twice(x);
}

APART static int sum(int count, ...) {
    va_list list;
    char bytes[16];
    va_start(list, count);
    int total = va_arg(list, int) + (int)va_arg(list, double);
    va_end(list);
    fill(bytes, sizeof bytes);
    return total;
}

static int variadic(int x) { return sum(2, x, 2.0); }

/* All other objects lie between this one and the guard. */
APART static int dynamic(int x) {
    excess *= 12;
    fill(__builtin_alloca(x * 16), x * 16);
    return 1;
}

#define WAY(function) {#function, function}

int main(int count, char **arguments) {
    static const struct {
        const char *name;
        int (*function)(int);
    } ways[] = {WAY(buffer), WAY(small), WAY(scalar), WAY(large), WAY(tail), WAY(variadic), WAY(dynamic)};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        excess = count > 1 && !strcmp(arguments[1], ways[i].name) ? 8 : 0;
        printf("%s %d\n", ways[i].name, ways[i].function(3));
    }
    return 0;
}
