include!("../support/case.rs");

patterns! { rules:
    inst DIVIDE(a: gpr, b: gpr) -> (gpr, gpr);
    rule both: (udiv(a, b), urem(b, a)) => DIVIDE(a, b);
}
