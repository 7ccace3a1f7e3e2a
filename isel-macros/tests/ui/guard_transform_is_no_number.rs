include!("../support/case.rs");

patterns! { rules:
    rule sum: add(a, 1) => ADDI(a, { "one" });
}
