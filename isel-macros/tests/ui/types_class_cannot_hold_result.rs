include!("../support/case.rs");

patterns! { rules:
    rule widen: zext(x): i64 => ADD(x, x);
}
