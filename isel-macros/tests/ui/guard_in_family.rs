include!("../support/case.rs");

patterns! { rules:
    for OP in [add, or] {
        rule sum: OP(a, const c) if is_small(c) => ADDI(a, c);
    }
}
