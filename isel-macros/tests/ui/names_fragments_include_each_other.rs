include!("../support/case.rs");

patterns! { rules:
    fragment Even(x) = x | add(Odd(x), 1);
    fragment Odd(x) = add(Even(x), 1);
}
