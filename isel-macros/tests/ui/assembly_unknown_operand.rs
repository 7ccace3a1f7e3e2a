include!("../support/case.rs");

patterns! { rules:
    #[assembly("neg ${results}, ${b}")]
    inst NEGATE(a: gpr) -> gpr means sub(0, a);
}
