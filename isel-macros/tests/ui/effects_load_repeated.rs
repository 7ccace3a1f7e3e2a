include!("../support/case.rs");

patterns! { rules:
    rule double: shl(load(address), 1) => ADD(LOAD(address), LOAD(address));
}
