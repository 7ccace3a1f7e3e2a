/* Makes a whole program around functions that are written in IR. FUNCTIONS(X) lists X(name) for
   each, and each takes and returns 64-bit integers. */
#include "digest.h"

#define DECLARE(name) u64 name(u64, u64);
#define RUN(name) TRY(name);

FUNCTIONS(DECLARE)

int main(void) {
    FUNCTIONS(RUN)
    return 0;
}
