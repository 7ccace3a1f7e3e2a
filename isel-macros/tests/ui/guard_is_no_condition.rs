include!("../support/case.rs");

patterns! { rules:
    rule sum: add(a, const c) if c.count_ones() => ADDI(a, c);
}
