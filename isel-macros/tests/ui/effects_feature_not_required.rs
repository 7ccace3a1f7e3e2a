include!("../support/case.rs");

patterns! { rules:
    rule product: mul(a, b) => MUL(a, b);
}
