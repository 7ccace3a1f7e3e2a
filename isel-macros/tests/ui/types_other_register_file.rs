include!("../support/case.rs");

patterns! { rules:
    rule sum: fadd(a, b) => FADD(a, ADD(r0, b as gpr));
}
