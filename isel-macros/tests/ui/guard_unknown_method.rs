include!("../support/case.rs");

patterns! { rules:
    rule sum: add(a, const c) if c.is_small() => ADDI(a, c);
}
