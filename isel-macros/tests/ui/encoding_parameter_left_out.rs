include!("../support/encoded_case.rs");

patterns! { rules:
    format Wide(op, d) = [op: 32];
}
