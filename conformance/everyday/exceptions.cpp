// Each kind of clause, with values that are live across the throw.
#include "exceptions.h"
#include <exception>
#include <stdexcept>
#include <string>
#include <vector>

#define TEST static __attribute__((noinline)) long

static volatile long seed = 5;
static volatile double fraction = 0.5;

TEST each_type(long kind) {
    try {
        return fail(kind);
    } catch (int number) {
        return 100 + number;
    } catch (double number) {
        return 200 + (long)(number * 2);
    } catch (const char *text) {
        return 300 + text[1];
    } catch (Base &base) {
        return 400 + base.number;
    } catch (Base *base) {
        return 500 + base->number;
    }
}

TEST saved_registers(long kind) {
    long a = seed + 1, b = seed * 2, c = seed + 3, d = seed * 4, e = seed + 5, f = seed * 6, g = seed + 7, h = seed * 8;
    long i = seed + 9, j = seed * 10, k = seed + 11, l = seed * 12, m = seed + 13, n = seed * 14;
    double p = fraction + 1, q = fraction * 3, r = fraction + 5, s = fraction * 7, t = fraction + 9, u = fraction * 11;
    long step = 0;
    try {
        step = pass_through(fail, 0);
        a += step;
        p *= 2;
        step = pass_through(fail, kind);
        b += step;
    } catch (...) {
        c = -c;
    }
    return ((((a * 3 + b) * 3 + c) * 3 + d) * 3 + e) * 3 + f * g + h * i + j * k + l * m + n + step + (long)(p * q + r * s + t * u);
}

TEST stack_arguments(long kind) {
    long sum = 0;
    Large large = {{1, 2, 3, 4, 5, 6, 7, 8, seed}};
    // The stack must not grow or shrink with each throw.
    for (long round = 0; round < 50; round++) {
        try {
            sum += fail_with_many(1, 2, 3, 4, 5, 6, 7, 8, round, sum & 7, 1.5, large, round % 2 ? kind : 0);
        } catch (...) {
            sum += large.words[round % 9];
        }
    }
    return sum;
}

TEST cleanups(long kind) {
    Noisy first{1};
    fail(kind == 1);
    Noisy second{2};
    {
        Noisy third{3};
        fail(kind == 2 ? 2 : 0);
    }
    return fail(kind);
}

TEST nested(long kind) {
    try {
        Noisy outer{4};
        try {
            return cleanups(kind);
        } catch (int) {
            Noisy inner{5};
            throw;
        } catch (double) {
            return fail(4);
        }
    } catch (int number) {
        return number;
    }
}

TEST varying_frame(long kind) {
    alignas(64) char aligned[64] = {9};
    use(aligned);
    try {
        char bytes[seed * 100];
        bytes[7] = 3;
        use(bytes);
        try {
            return fail(kind);
        } catch (int) {
            return bytes[7] + aligned[0];
        }
    } catch (double) {
        return aligned[0] + ((unsigned long)aligned & 63);
    }
}

TEST filtered(long kind) throw(int, Base) { return fail(kind); }
TEST two_filters(long kind) throw(double, int) { return kind == 4 ? 0 : filtered(kind); }

TEST library(long kind) {
    std::vector<std::string> words;
    try {
        for (long count = 0; count < 4; count++) {
            words.emplace_back(20 + count, 'a');
        }
        return words.at(kind).size();
    } catch (const std::out_of_range &) {
        try {
            std::throw_with_nested(std::runtime_error(words.back()));
        } catch (const std::exception &error) {
            return std::string(error.what()).size() + 1000;
        }
    }
}

TEST in_a_loop(long kind) {
    long count = 0, product = 1;
    while (count < 9) {
        try {
            product = product * 3 + fail(++count % 3 ? 0 : kind);
            product ^= fail(count % 4 ? 0 : kind);
        } catch (...) {
            product += count;
        }
    }
    return product;
}

inline long shared_between_files(long kind) {
    try {
        return fail(kind);
    } catch (const char *) {
        return -3;
    }
}

static void forbidden(long kind) noexcept { fail(kind); }

int main() {
    std::set_unexpected([] { throw 77; });
    for (auto test : {each_type, saved_registers, stack_arguments, cleanups, nested, varying_frame, (long (*)(long))filtered,
                      (long (*)(long))two_filters, library, in_a_loop, shared_between_files}) {
        for (long kind = 0; kind <= 5; kind++) {
            std::printf("%ld, ", catch_from(test, kind));
        }
        std::puts("");
    }
    std::set_terminate([] {
        std::puts("terminated");
        std::fflush(stdout);
        std::_Exit(0);
    });
    catch_from([](long kind) { return forbidden(kind), 0L; }, 1);
    return 1;
}
