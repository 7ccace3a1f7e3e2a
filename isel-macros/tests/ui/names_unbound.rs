include!("../support/case.rs");

patterns! { rules:
    rule sum: add(left, right) => ADD(left, rigth);
}
