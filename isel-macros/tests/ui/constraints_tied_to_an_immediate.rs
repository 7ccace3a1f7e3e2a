include!("../support/case.rs");

patterns! { rules:
    inst INC(c: Small) -> tied c;
}
