include!("../support/encoded_case.rs");

patterns! { rules:
    inst ADD(a: gpr, b: gpr) -> gpr = add(a, b) encodes Narrow(d, a, b);
    format Narrow(d, a, b) -> u8 = [d: 3, a: 3, b: 2];
}
