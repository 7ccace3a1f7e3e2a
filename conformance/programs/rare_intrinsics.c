/* Runs the functions of rare_intrinsics.ll. */
#define FUNCTIONS(X) \
    X(carryless) X(fixed_products) X(fixed_quotients) X(reverse_and_splice) X(parts) X(interleaving) X(active_lanes) X(masked) X(gathered) X(packed)

#include "each_function.h"
