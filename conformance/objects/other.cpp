// The other module.
#include "shared.h"

extern "C" int replaced() { return 2; }
__attribute__((section("listed"), retain, used)) static int second_listed = 4;
extern thread_local int counted;

int next_there() { return next() + Once<int>::value.length; }
int count_there() { return ++counted; }

Shape *make_shape() {
    static Square square;
    return &square;
}
