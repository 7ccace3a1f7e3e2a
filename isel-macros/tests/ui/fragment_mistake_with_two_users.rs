include!("../support/case.rs");

patterns! { rules:
    fragment Twice(x) = shll(x, 1);
    rule sum: add(a, Twice(b)) => ADD(a, ADD(b, b));
    rule double: Twice(a) => ADD(a, a);
}
