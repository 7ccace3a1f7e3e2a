include!("../support/case.rs");

patterns! { rules:
    #[priority]
    rule sum: add(a, b) => ADD(a, b);
}
