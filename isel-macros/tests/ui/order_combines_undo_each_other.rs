include!("../support/case.rs");

patterns! { rules:
    combine spread: mul(a, add(b, c)) => add(mul(a, b), mul(a, c));
    combine gather: add(mul(a, b), mul(a, c)) => mul(a, add(b, c));
}
