include!("../support/case.rs");

patterns! { rules:
    rule small: mul(a, const c) => ADDI(a, c);
    rule seven: mul(x, 7) => ADD(x, x);
}
