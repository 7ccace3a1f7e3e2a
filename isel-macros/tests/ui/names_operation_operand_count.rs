include!("../support/case.rs");

patterns! { rules:
    rule sum: add(a, b, c) => ADD(a, ADD(b, c));
}
