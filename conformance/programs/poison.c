/* Runs the functions of poison.ll. */
// build:
// build frozen: -DFROZEN

#ifdef FROZEN
#define FUNCTIONS(X) X(frozen_right_shift) X(frozen_signed_shift) X(frozen_left_shift)
#else
#define FUNCTIONS(X) X(shift_not_chosen)
#endif

#include "each_function.h"
