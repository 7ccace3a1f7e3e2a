// A rule in a file of its own, for the cases about overlaps.

isel_macros::patterns! { doubling:
    rule add_double: add(a, shl(b, 1)) => ADD(a, ADD(b, b));
}
