include!("../support/case.rs");

patterns! { rules:
    for (OP, INST) in [(add, ADD), (fadd, FADD)] {
        rule binary: OP(a, _) => INST(a);
    }
}
