include!("../support/case.rs");

patterns! { rules:
    inst TWICE(a: gpr) -> (tied a, tied a);
}
