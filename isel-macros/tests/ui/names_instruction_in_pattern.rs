include!("../support/case.rs");

patterns! { rules:
    rule sum: ADD(a, b) => ADD(a, b);
}
