include!("../support/case.rs");

patterns! { rules:
    fragment Sum(x) = x | add(Sum(x), 1);
    rule sum: sub(a, Sum(b)) => ADD(a, b);
}
