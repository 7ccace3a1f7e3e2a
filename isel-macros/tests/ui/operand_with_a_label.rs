include!("../support/case.rs");

patterns! { rules:
    operand Far(base: gpr, to: label) means base;
}
