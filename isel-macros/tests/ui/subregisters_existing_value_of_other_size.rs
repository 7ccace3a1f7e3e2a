include!("../support/case.rs");

patterns! { rules:
    rule narrow: trunc(x) => x;
}
