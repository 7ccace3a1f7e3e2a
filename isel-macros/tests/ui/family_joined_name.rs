include!("../support/case.rs");

patterns! { rules:
    for BITS in [64, 32] {
        rule sum: add(a, b) => [<ADD BITS>](a, b);
    }
}
