/* Runs the functions of aggregates.ll. */

#define FUNCTIONS(X) \
    X(nested) \
    X(through_memory) \
    X(packed_in_memory) \
    X(selected) \
    X(in_phis) \
    X(returned)

#include "each_function.h"
