include!("../support/case.rs");

patterns! { rules:
    rule sum: add(a, _) => ADD(a);
}
