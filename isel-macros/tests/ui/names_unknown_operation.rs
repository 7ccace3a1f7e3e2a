include!("../support/case.rs");

patterns! { rules:
    rule sum: ad(a, b) => ADD(a, b);
}
