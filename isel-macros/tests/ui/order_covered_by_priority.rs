include!("../support/case.rs");

patterns! { rules:
    #[priority(1)]
    rule sum: add(a, b) => ADD(a, b);
    rule increment: add(a, 1) => ADDI(a, 1);
}
