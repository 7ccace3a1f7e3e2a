include!("../support/case.rs");

patterns! { rules:
    rule sum: add(a, b): wrod => ADD(a, b);
}
