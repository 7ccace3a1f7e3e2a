include!("../support/case.rs");

patterns! { rules:
    tuple three: [v4i32] = [sub0..=sub2] of gpr;
}
