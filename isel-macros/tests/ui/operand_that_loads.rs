include!("../support/case.rs");

patterns! { rules:
    operand Indirect(base: gpr) means load(base);
}
