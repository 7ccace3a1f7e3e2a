include!("../support/case.rs");

patterns! { rules:
    rule sum: add(a: i32, b: i64) => ADD(a, b);
}
