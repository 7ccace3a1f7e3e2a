include!("../support/encoded_case.rs");

patterns! { rules:
    step push(x: gpr, bytes: Small) encodes Two(5, x, r7, bytes);
}
