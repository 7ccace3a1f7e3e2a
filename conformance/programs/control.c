/* Runs the functions of control.ll. */

#define FUNCTIONS(X) \
    X(one_bit_arithmetic) \
    X(one_bit_in_memory) \
    X(one_bit_across_blocks) \
    X(frozen) \
    X(repeated_edges) \
    X(constant_conditions) \
    X(out_of_order) \
    X(irreducible)

#include "each_function.h"
