include!("../support/encoded_case.rs");

patterns! { rules:
    inst ADD(a: gpr, b: gpr) -> gpr = add(a, b);
}
