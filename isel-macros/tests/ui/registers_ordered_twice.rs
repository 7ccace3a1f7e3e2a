include!("../support/case.rs");

patterns! { rules:
    order [r3, r2];
    order [r2];
}
