include!("../support/case.rs");

patterns! { rules:
    rule sum: add(a, b) => ADD(a, b);
    rule sum: add(a, b) => ADD64(a, b);
}
