include!("../support/case.rs");

patterns! { rules:
    rule bits: add(x, _) => ADD(x, scratch);
}
