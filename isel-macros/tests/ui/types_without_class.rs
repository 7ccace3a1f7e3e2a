include!("../support/case.rs");

patterns! { rules:
    rule sum: add(a, b): i16 => ADD(a, b);
}
