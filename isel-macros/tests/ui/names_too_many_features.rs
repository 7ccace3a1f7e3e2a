include!("../support/case.rs");

patterns! { rules:
    for A in [a, b, c, d, e, f, g, h] {
        for B in [a, b, c, d, e, f, g, h] {
            for C in [a, b, c, d, e, f, g, h] { feature [<A B C>]; }
        }
    }
}
