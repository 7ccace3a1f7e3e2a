include!("../support/encoded_case.rs");

patterns! { rules:
    format Wide(op, d) = [op: 20, d: 8];
}
