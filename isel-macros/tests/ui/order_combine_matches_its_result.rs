include!("../support/case.rs");

patterns! { rules:
    combine turn: sub(sub(a, b), c) => sub(sub(a, c), b);
}
