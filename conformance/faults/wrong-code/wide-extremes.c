/* llc's own selector crashes on these for x86-64, so they check themselves. */
#define CHECK(T) \
    do { \
        volatile T zero = 0, one = 1, nan = __builtin_nan(""); \
        T least = __builtin_elementwise_minimum(zero, -zero), most = __builtin_elementwise_maximum(-zero, zero); \
        wrong += !__builtin_signbit(least) + !!__builtin_signbit(most); \
        wrong += __builtin_elementwise_minimum(one, -one) != -1 || __builtin_elementwise_maximum(zero, one) != 1; \
        wrong += !__builtin_isnan(__builtin_elementwise_minimum(one, nan)); \
        wrong += !__builtin_isnan(__builtin_elementwise_maximum(nan, one)); \
    } while (0)

int main(void) {
    int wrong = 0;
    CHECK(long double);
    CHECK(__float128);
    return wrong;
}
