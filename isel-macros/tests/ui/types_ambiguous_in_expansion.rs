include!("../support/case.rs");

patterns! { rules:
    expand convert: uitofp(x: i32) => sitofp(zext(x));
}
