include!("../support/case.rs");

patterns! { rules:
    rul sum: add(a, b) => ADD(a, b);
}
