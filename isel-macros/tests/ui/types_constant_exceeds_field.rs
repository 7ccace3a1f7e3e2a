include!("../support/case.rs");

patterns! { rules:
    rule increment: add(x, 8) => ADDI(x, 8);
}
