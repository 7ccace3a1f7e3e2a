include!("../support/encoded_case.rs");

patterns! { rules:
    inst JUMP(to: label) = br(to) encodes Two(5, 0, 0, to);
}
