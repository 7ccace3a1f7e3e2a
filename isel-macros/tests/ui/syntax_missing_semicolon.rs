include!("../support/case.rs");

patterns! { rules:
    inst NEG(a: gpr) -> gpr
    inst NOT(a: gpr) -> gpr;
    rule invert: not(a) => NOT(a);
}
