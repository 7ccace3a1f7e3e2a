include!("../support/case.rs");

patterns! { rules:
    rule widen: zext(x: i64): i32 => x.low;
}
