include!("../support/case.rs");

patterns! { rules:
    rule sum: ad(a, b) => ADD(a, b);
    rule product: mul(a, b) => MUL(a, b);
    rule narrow: trunc(x) => x.byte;
    for INST in [AD, FAD] {
        rule binary: xor(a, b) => INST(a, b);
    }
    fragment Left(x) = add(Left(x), 1);
    fragment Right(x) = sub(1, Right(x));
}
