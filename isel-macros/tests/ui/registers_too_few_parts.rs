include!("../support/case.rs");

patterns! { rules:
    subregisters [p0, p1] { low: [r0] }
}
