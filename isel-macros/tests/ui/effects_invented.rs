include!("../support/case.rs");

patterns! { rules:
    rule sum: add(a, b) => ADD(LOAD(a), b);
}
