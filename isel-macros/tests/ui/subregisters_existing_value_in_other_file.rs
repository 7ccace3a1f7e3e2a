include!("../support/case.rs");

patterns! { rules:
    rule bits: bitcast(x: f32): i32 => x;
}
