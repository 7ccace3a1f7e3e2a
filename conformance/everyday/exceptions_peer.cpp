#include "exceptions.h"

static volatile long seed = 3;
static volatile double fraction = 0.25;

void use(void *) {}

long fail(long kind) {
    static Derived lasting;
    Derived derived;
    lasting.number = derived.number = 40 + kind;
    switch (kind) {
    case 1: throw 11;
    case 2: throw 2.5;
    case 3: throw "text";
    case 4: throw derived;
    case 5: throw &lasting;
    }
    return kind;
}

long fail_with_many(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, double x, Large large, long kind) {
    return fail(kind) + a + b + c + d + e + f + g + h + i + j + (long)x + large.words[8];
}

long pass_through(long (*callee)(long), long kind) {
    long a = seed * 3, b = seed * 5, c = seed * 7, d = seed * 11, e = seed * 13, f = seed * 17, g = seed * 19;
    double x = fraction * 2, y = fraction * 3, z = fraction * 5;
    Noisy noisy{a + g};
    return callee(kind) + a * b + c * d + e * f + g + (long)(x * y * z * 64);
}

long catch_from(long (*callee)(long), long kind) {
    long a = seed + 3, b = seed + 5, c = seed + 7, d = seed + 11, e = seed + 13;
    double x = fraction + 2, y = fraction + 3;
    try {
        return callee(kind);
    } catch (const Base &base) {
        return base.number + a * b + c;
    } catch (...) {
        return a + b * c + d * e + (long)(x * y * 16);
    }
}
