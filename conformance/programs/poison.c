/* Runs the functions of poison.ll. */

#define FUNCTIONS(X) X(shift_not_chosen) X(frozen_right_shift) X(frozen_signed_shift) X(frozen_left_shift)

#include "each_function.h"
