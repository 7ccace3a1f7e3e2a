include!("../support/encoded_case.rs");

patterns! { rules:
    format Wide(op, d) -> u16 = [op: 12, d: 5];
}
