// Either side may be compiled by either compiler.
#include <cstdio>

struct Base {
    long number;
    virtual ~Base() {}
};
struct Other {
    long more = 7;
};
struct Derived : Other, Base {};

struct Noisy {
    long number;
    ~Noisy() { std::printf("~%ld ", number); }
};

struct Large {
    long words[9];
};

// Throws an int, a double, a string, a Derived or a pointer for 1 to 5.
long fail(long kind);
long fail_with_many(long, long, long, long, long, long, long, long, long, long, double, Large, long kind);
// Keeps values of its own in the saved registers, and has a clean-up.
long pass_through(long (*callee)(long), long kind);
// Catches what the callee throws.
long catch_from(long (*callee)(long), long kind);
void use(void *);
