include!("../support/case.rs");

patterns! { rules:
    fragment Twice(x) = shl(x, 1);
    rule double: Twice(a) => ADD(a, a);
    rule double_float: Twice(a: f32) => FADD(a, a);
}
