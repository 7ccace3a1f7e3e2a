/* Runs the functions of constant_expressions.ll. */
// build:
// build pie: pie

#define FUNCTIONS(X) \
    X(element_addresses) \
    X(address_arithmetic) \
    X(without_symbols) \
    X(in_phis_and_selects) \
    X(initializers) \
    X(relative_table) \
    X(narrow_and_wide_indices)

#include "each_function.h"
