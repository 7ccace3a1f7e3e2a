include!("../support/case.rs");

patterns! { rules:
    rule sum: add(a, b) => pair { low: ADD64(a, b), ..undef };
}
