include!("../support/case.rs");

patterns! { rules:
    #[priorty(1)]
    rule sum: add(a, b) => ADD(a, b);
}
