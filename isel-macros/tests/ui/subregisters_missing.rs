include!("../support/case.rs");

patterns! { rules:
    rule widen: anyext(x) => pair { low: x };
}
