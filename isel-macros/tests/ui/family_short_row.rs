include!("../support/case.rs");

patterns! { rules:
    for (NAME, OP) in [(SUB, sub), (XOR)] {
        inst NAME(a: gpr, b: gpr) -> gpr = OP(a, b);
    }
    rule negate: neg(x) => SUB(r0, x);
}
