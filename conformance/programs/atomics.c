/* What each atomic operation returns and stores, at each width and in each order. */
// build:
// build lse: lse
// build outlined: hosted outline-atomics
// build quad: -DQUAD
// build quad-lse: lse -DQUAD
#include "digest.h"

#ifdef QUAD
#define TYPES(X) X(uquad, squad)
typedef unsigned __int128 uquad;
typedef __int128 squad;
#define VALUE(T, x, y) ((T)(x) << 64 | (y))
#define NOTE(x) note_u128(x)
#else
#define TYPES(X) X(u8, s8) X(u16, s16) X(u32, s32) X(u64, s64)
#define VALUE(T, x, y) ((T)((x) ^ (x) >> 56))
#define NOTE(x) note(x)
#endif

#define ORDERS(X, T, S, name, action) \
    X(T, S, name, RELAXED, action) X(T, S, name, ACQUIRE, action) X(T, S, name, RELEASE, action) \
    X(T, S, name, ACQ_REL, action) X(T, S, name, SEQ_CST, action)

#define FETCH(X, T, S, name) ORDERS(X, T, S, name, __atomic_fetch_##name(p, x, order))
#define SIGNED_FETCH(X, T, S, name) ORDERS(X, T, S, signed_##name, __atomic_fetch_##name((S *)p, (S)x, order))

/* Half of the exchanges expect what is there, as a sum that has junk above a narrow type. */
#define EXCHANGE(T, weak, failure) \
    ({ \
        T wanted = x & 2 ? (T)(OPAQUE((T)(*p - x)) + x) : x, seen; \
        _Bool done; \
        do seen = wanted, done = __atomic_compare_exchange_n(p, &seen, (T)~x, weak, order, failure); \
        while (weak && !done && seen == wanted); \
        note(done); \
        seen; \
    })

#define CASES(X, T, S) \
    X(T, S, load, RELAXED, __atomic_load_n(p, order)) \
    X(T, S, load, ACQUIRE, __atomic_load_n(p + 1, order)) \
    X(T, S, load, SEQ_CST, __atomic_load_n(p, order)) \
    X(T, S, signed_load, ACQUIRE, (s64)__atomic_load_n((S *)p, order) >> 7) \
    X(T, S, store, RELAXED, (__atomic_store_n(p, x, order), 0)) \
    X(T, S, store, RELEASE, (__atomic_store_n(p + 1, x, order), 0)) \
    X(T, S, store, SEQ_CST, (__atomic_store_n(p, 0, order), 0)) \
    ORDERS(X, T, S, swap, __atomic_exchange_n(p, x, order)) \
    FETCH(X, T, S, add) FETCH(X, T, S, sub) FETCH(X, T, S, and) FETCH(X, T, S, or) FETCH(X, T, S, xor) \
    FETCH(X, T, S, nand) FETCH(X, T, S, min) FETCH(X, T, S, max) \
    SIGNED_FETCH(X, T, S, min) SIGNED_FETCH(X, T, S, max) \
    X(T, S, add_unused, RELAXED, (__atomic_fetch_add(p, 1, order), 0)) \
    X(T, S, and_constant, SEQ_CST, __atomic_and_fetch(p, (T)~6, order)) \
    X(T, S, sub_to_zero, ACQ_REL, __atomic_sub_fetch(p, x, order) == 0) \
    ORDERS(X, T, S, compare_exchange, EXCHANGE(T, 0, __ATOMIC_RELAXED)) \
    X(T, S, compare_exchange_strict, SEQ_CST, EXCHANGE(T, 0, __ATOMIC_SEQ_CST)) \
    X(T, S, compare_exchange_strict, RELEASE, EXCHANGE(T, 0, __ATOMIC_ACQUIRE)) \
    X(T, S, compare_exchange_weak, ACQ_REL, EXCHANGE(T, 1, __ATOMIC_ACQUIRE)) \
    ORDERS(X, T, S, fence, (*p = x, __atomic_thread_fence(order), __atomic_signal_fence(order), p[1]))

#define DEFINE(T, S, name, ORDER, action) \
    NOINLINE T name##_##ORDER##_##T(T *p, UNUSED T x) { \
        enum { order = __ATOMIC_##ORDER }; \
        return (T)(action); \
    }

/* The neighbours show an access that is too wide. They fill a word, which some machines update whole. */
#define DEFINE_TYPE(T, S) \
    CASES(DEFINE, T, S) \
    NOINLINE void run_##T(const char *name, T (*function)(T *, T)) { \
        FOR_PAIRS(name, { \
            _Alignas(T) _Alignas(4) T cells[] = {(T)b, (T)~b, (T)~a, (T)a}; \
            T *cell = &cells[1 + (a & 1)]; \
            *cell = VALUE(T, a, b); \
            NOTE(function(cell, VALUE(T, b, a))); \
            NOTE(cell[-1]), NOTE(cell[0]), NOTE(cell[1]); \
        }); \
    }

TYPES(DEFINE_TYPE)

#define DEFINE_FLOAT(T) \
    NOINLINE void update_##T(T start, T x) { \
        T cell = start, *p = OPAQUE(&cell), old; \
        note_##T(__atomic_fetch_add(p, x, __ATOMIC_SEQ_CST)); \
        note_##T(__atomic_fetch_sub(p, start, __ATOMIC_RELAXED)); \
        __atomic_exchange(p, &x, &old, __ATOMIC_ACQ_REL), note_##T(old); \
        __atomic_load(p, &old, __ATOMIC_ACQUIRE), note_##T(old); \
        __atomic_store(p, &start, __ATOMIC_RELEASE), note_##T(cell); \
    }

DEFINE_FLOAT(float)
DEFINE_FLOAT(double)

#define RUN(T, S, name, ORDER, action) run_##T(#name "_" #ORDER "_" #T, name##_##ORDER##_##T);
#define RUN_TYPE(T, S) CASES(RUN, T, S)

int main(void) {
    TYPES(RUN_TYPE)
    FOR_PAIRS("update_float", update_float((float)a, (float)(s64)b));
    FOR_PAIRS("update_double", update_double((double)a, (double)(s64)b));
    return 0;
}
