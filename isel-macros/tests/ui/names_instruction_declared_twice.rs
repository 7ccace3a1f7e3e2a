include!("../support/case.rs");

patterns! { rules:
    inst ADD(a: gpr) -> gpr;
}
