include!("../support/encoded_case.rs");

patterns! { rules:
    inst NOT(x: gpr) -> gpr = not(x) encodes [MOVE(d, x), NOT(d, d)];
}
