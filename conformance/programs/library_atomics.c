/* Runs the functions of library_atomics.ll, on a libatomic for one thread that notes each call. */
#define FUNCTIONS(X) X(misaligned_accesses) X(misaligned_updates) X(large)

#include "each_function.h"

static void copy(size_t size, volatile u8 *to, const volatile u8 *from) {
    while (size--) *to++ = *from++;
}

void load(size_t size, void *address, void *result, int) __asm__("__atomic_load");
void load(size_t size, void *address, void *result, int ordering) {
    note(size + (u8)ordering), copy(size, result, address);
}

void store(size_t size, void *address, void *value, int) __asm__("__atomic_store");
void store(size_t size, void *address, void *value, int ordering) {
    note(size + (u8)ordering), copy(size, address, value);
}

void swap(size_t size, void *address, void *value, void *result, int) __asm__("__atomic_exchange");
void swap(size_t size, void *address, void *value, void *result, int ordering) {
    note(size + (u8)ordering), copy(size, result, address), copy(size, address, value);
}

_Bool exchange(size_t size, u8 *address, u8 *expected, u8 *new, int, int) __asm__("__atomic_compare_exchange");
_Bool exchange(size_t size, u8 *address, u8 *expected, u8 *new, int success, int failure) {
    static u32 calls;
    _Bool is_equal = 1;
    /* As if another thread had come between. */
    if (++calls % 3 == 0) address[size - 1]++;
    for (size_t i = 0; i < size; i++) is_equal &= address[i] == expected[i];
    note(size + (u8)(success + failure));
    is_equal ? copy(size, address, new) : copy(size, expected, address);
    return is_equal;
}
