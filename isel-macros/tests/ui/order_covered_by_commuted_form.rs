include!("../support/case.rs");

patterns! { rules:
    rule left: add(shl(a, 1), b) => ADD(ADD(a, a), b);
    rule right: add(b, shl(a, 1)) => ADD(b, ADD(a, a));
}
