include!("../support/case.rs");

patterns! { rules:
    fragment Offset(base, offset) = add(base, const offset) | base with offset = 9;
    rule load: load(Offset(base, offset)) => LOAD(ADDI(base, offset));
}
