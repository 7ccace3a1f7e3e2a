include!("../support/case.rs");

patterns! { rules:
    rule sum: add(x, const c) => ADD(x, c);
}
