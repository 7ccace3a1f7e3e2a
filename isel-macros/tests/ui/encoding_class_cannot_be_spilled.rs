include!("../support/encoded_case.rs");

patterns! { rules:
    class fpr: [f32] = [s0..=s7];
    numbers [s0..=s7];
    inst FMOVE(x: fpr) -> fpr means x encodes Two(5, d, x, 0);
}
