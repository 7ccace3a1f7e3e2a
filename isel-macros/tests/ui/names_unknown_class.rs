include!("../support/case.rs");

patterns! { rules:
    inst NEG(a: grp) -> gpr;
    rule uses_the_broken_instruction: sub(0, a) => NEG(a);
}
