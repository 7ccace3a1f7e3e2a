include!("../support/case.rs");

patterns! { rules:
    rule invert: not(x: f32) => FADD(x, x);
}
