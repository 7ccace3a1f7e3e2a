include!("../support/case.rs");

patterns! { rules:
    class wide_float: [f64, f128];
    inst FSUB(a: wide_float, b: wide_float) -> wide_float;
    rule difference: fsub(a, b) => FSUB(a, b);
}
