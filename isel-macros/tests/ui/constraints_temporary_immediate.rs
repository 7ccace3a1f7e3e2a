include!("../support/case.rs");

patterns! { rules:
    inst SPIN(a: gpr) -> (gpr, temporary Small);
}
