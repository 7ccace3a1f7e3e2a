include!("../support/case.rs");

patterns! { rules:
    #[feature(mutliply)]
    rule product: mul(a, b) => MUL(a, b);
}
