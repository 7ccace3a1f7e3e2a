/* Makes a whole program from a list of cases, with one function for each case and float type.
   CASES(X, T) lists X(T, name, expression). An expression may use the operands a, b and c, and
   the type F. The types are float and double, or only OTHER_FLOAT if that is defined. */
#include "digest.h"

#define INF __builtin_inf()

static const double float_edges[] = {
    0.0, -0.0, 1, -1, 0.5, -0.5, 1.5, 2.5, -2.5, -3.5, 0.1, -7.3, 0x1.fffffep-2, 0x1.fffffffffffffp-2,
    0x1p23 - 0.5, 0x1p24 + 1, 0x1p31, -0x1p31 - 1, 0x1p52 - 0.5, 0x1p52 + 1, 0x1.fffffep127, 0x1p-149,
    0x1p-126, 0x1.fffffffffffffp1023, -0x1p-1074, INF, -INF, __builtin_nan(""), -__builtin_nan(""),
};

#ifdef OTHER_FLOAT
typedef OTHER_FLOAT other;
#define FLOAT_TYPES(X) X(other)
#define NOTE(x) _Generic((x), float: note_float, double: note_double, other: note_other, default: note)(x)

HELPER void note_other(other value) {
    /* The x87's format leaves the rest of its 16 bytes unspecified. */
    size_t size = _Generic(value, long double: __LDBL_MANT_DIG__ == 64, default: 0) ? 10 : sizeof value;
    value == value ? note_bytes(&value, size) : note(0);
}
#else
#define FLOAT_TYPES(X) X(float) X(double)
#define NOTE(x) _Generic((x), float: note_float, double: note_double, default: note)(x)
#endif

/* A real branch, which the optimizer cannot turn into a select. */
static volatile u32 taken;
#define BRANCH(condition) \
    ({ \
        taken = 0; \
        if (condition) taken = 1; \
        taken; \
    })

#define DEFINE_CASE(T, name, ...) \
    NOINLINE void name##_##T(UNUSED T a, UNUSED T b, UNUSED T c) { \
        UNUSED typedef T F; \
        __auto_type result = (__VA_ARGS__); \
        NOTE(result); \
    }

#define DEFINE_TYPE(T) \
    NOINLINE void run_##T(const char *name, void (*function)(T, T, T)) { \
        enum { N = COUNT(float_edges) }; \
        for (u32 i = 0; i < N; i++) \
            for (u32 j = 0; j < N; j++) \
                function((T)float_edges[i], (T)float_edges[j], (T)float_edges[(3 * i + 5 * j) % N]); \
        report(name); \
    } \
    CASES(DEFINE_CASE, T)

#define RUN_CASE(T, name, ...) run_##T(#name "_" #T, name##_##T);
#define RUN_TYPE(T) CASES(RUN_CASE, T)

FLOAT_TYPES(DEFINE_TYPE)

int main(void) {
    FLOAT_TYPES(RUN_TYPE)
    return 0;
}
