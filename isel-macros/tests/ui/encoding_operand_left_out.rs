include!("../support/encoded_case.rs");

patterns! { rules:
    inst ADD(a: gpr, b: gpr) -> gpr = add(a, b) encodes Two(5, d, a, 0);
}
