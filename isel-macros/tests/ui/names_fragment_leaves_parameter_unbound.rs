include!("../support/case.rs");

patterns! { rules:
    fragment Address(base, offset) = add(base, const offset) | base;
    rule load: load(Address(base, offset)) => LOAD(ADDI(base, offset));
}
