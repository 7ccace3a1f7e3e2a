include!("../support/case.rs");

patterns! { rules:
    rule sum: add(a, b) => ADDD(a, b);
}
