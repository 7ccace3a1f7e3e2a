include!("../support/case.rs");

patterns! { rules:
    op compare(a: i32, b: i32) -> flags;
    inst CMP(a: gpr, b: gpr) -> status;
    rule folded: compare(load(p), b) => CMP(p, b);
}
