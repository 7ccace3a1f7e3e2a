include!("../support/case.rs");

patterns! { rules:
    rule sum: fadd(a, b) => ADD(a, b);
}
