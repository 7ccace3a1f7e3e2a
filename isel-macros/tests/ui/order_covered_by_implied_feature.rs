include!("../support/case.rs");

patterns! { rules:
    #[feature(multiply)]
    rule product: mul(a, b) => MUL(a, b);
    #[feature(divide)]
    rule fast_product: mul(a, b) => MUL(b, a);
}
