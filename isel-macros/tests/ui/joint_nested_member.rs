include!("../support/case.rs");

patterns! { rules:
    inst DIVIDE(a: gpr, b: gpr) -> (gpr, gpr);
    rule both: (udiv(a, b), urem(a, add(b, 1))) => DIVIDE(a, b);
}
