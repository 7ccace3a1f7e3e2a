include!("../support/case.rs");

patterns! { rules:
    subregisters [p0, p1] { byte: [r0, r2] }
}
