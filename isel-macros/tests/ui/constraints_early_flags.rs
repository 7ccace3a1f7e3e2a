include!("../support/case.rs");

patterns! { rules:
    inst TEST(a: gpr) -> early status;
}
