include!("../support/case.rs");

patterns! { rules:
    rule add(a, b) => ADD(a, b);
}
