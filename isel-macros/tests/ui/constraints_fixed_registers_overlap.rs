include!("../support/case.rs");

patterns! { rules:
    subregisters [p0] { low: [r0], high: [r1] }
    inst MIX(a: p0, b: r1) -> gpr;
}
