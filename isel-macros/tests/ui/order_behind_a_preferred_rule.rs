include!("../support/case.rs");

patterns! { rules:
    rule first: add(a, b) => ADD(a, b);
    #[prefer(-1)]
    rule second: add(a, b) => ADD(b, a);
}
