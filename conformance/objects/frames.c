// Frames of each shape, with many values that live across their calls.
#include <setjmp.h>

void use(volatile void *);
long opaque(long);
void jump_back(jmp_buf);

#define EACH(do) do(0) do(1) do(2) do(3) do(4) do(5) do(6) do(7) do(8) do(9) do(10) do(11) do(12) do(13)
#define MAKE(n) long x##n = opaque(seed + n); double y##n = opaque(seed - n);
#define ADD(n) sum = sum * 3 + x##n + (long)y##n;

// Each end of the object is written while all registers are in use.
#define FRAME(name, declaration, size)                                   \
    long name(long seed, int a, int b, int c, int d, int e, int f, int g, int h, int i) { \
        declaration;                                                     \
        EACH(MAKE)                                                       \
        volatile char *ends = bytes;                                     \
        ends[0] = 1, ends[size - 1] = 2, ends[size / 2] = 3;             \
        use(bytes);                                                      \
        long sum = ends[0] + ends[size - 1] + ends[size / 2] + a + b + c + d + e + f + g + h + i; \
        EACH(ADD)                                                        \
        return sum + (long)bytes % __alignof__(bytes);                   \
    }

FRAME(small, char bytes[24], 24)
FRAME(beyond_pairs, char bytes[600], 600)
FRAME(beyond_pages, char bytes[70000], 70000)
FRAME(aligned, _Alignas(8192) char bytes[300], 300)
FRAME(huge, char bytes[3ul << 30]; char more[3ul << 29]; use(more), (3ul << 30))
#ifndef PROBED
FRAME(dynamic, char bytes[seed + 50], (seed + 50))
FRAME(both, _Alignas(256) char fixed[9]; use(fixed); char bytes[seed + 50]; seed = small(seed, 1, 2, 3, 4, 5, 6, 7, 8, (long)fixed % 256) & 7, 50)
#endif

long leaf(long seed) { return seed * seed + 1; }

long several_exits(long seed) {
    if (seed == 1) return opaque(2) + seed;
    long first = opaque(seed), second = opaque(first);
    if (first & 1) return leaf(first + second);
    return opaque(second + first) - second;
}

long twice(long seed) {
    jmp_buf place;
    EACH(MAKE)
    long sum = 0;
    if (setjmp(place)) {
        EACH(ADD)
        return sum;
    }
    // These would take the slots and the registers of the first ones.
    {
        long sum = 1;
        seed = opaque(seed * 7);
        EACH(MAKE)
        opaque(0);
        EACH(ADD)
        opaque(sum);
    }
    jump_back(place);
    return -1;
}

// The low bytes of some registers have their names only with a prefix.
long bytes(unsigned char *p, unsigned char a, unsigned char b, unsigned char c) {
    unsigned char d = p[0], e = p[1], f = p[2], g = p[3], h = p[4], i = p[5], j = p[6], k = p[7], l = p[8];
    for (int round = 0; round < p[9]; round++)
        a += b > c, b ^= d, c -= e, d += f, e ^= g, f -= h, g += i < j, h ^= j, i -= k, j += l, k ^= a, l -= b, p[round] = a;
    return a + b * 3 + c * 5 + d * 7 + e * 11 + f + g + h + i + j + k + l;
}

// Each loop has temporaries, and is the last to use its operands.
long updates(long *word, __int128 *pair, long value) {
    long expected = __atomic_fetch_nand(word, value, __ATOMIC_SEQ_CST);
    __atomic_compare_exchange_n(word, &expected, value, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    __int128 old = __sync_val_compare_and_swap(pair, 0, (__int128)expected << 64 | value);
    return old + (*pair >> 64) + __atomic_fetch_max(word, expected + 1, __ATOMIC_RELAXED);
}
