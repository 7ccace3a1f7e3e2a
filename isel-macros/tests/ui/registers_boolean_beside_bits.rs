include!("../support/case.rs");

patterns! { rules:
    class predicate: [i1] = [p0..=p3];
    boolean i32;
}
