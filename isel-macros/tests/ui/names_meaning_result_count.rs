include!("../support/case.rs");

patterns! { rules:
    inst DIVREM(a: gpr, b: gpr) -> (gpr, gpr) = udiv(a, b);
}
