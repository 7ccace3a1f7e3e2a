include!("../support/case.rs");

patterns! { rules:
    rule widen: zext(x) => pair { low: x, ..zero };
}
