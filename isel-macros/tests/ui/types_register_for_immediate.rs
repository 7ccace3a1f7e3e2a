include!("../support/case.rs");

patterns! { rules:
    rule sum: add(x, y) => ADDI(x, y);
}
