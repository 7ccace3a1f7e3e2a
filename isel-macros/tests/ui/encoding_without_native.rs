include!("../support/case.rs");

patterns! { rules:
    format One(x) -> u8 = [x: 8];
    inst NOTHING() encodes One(0);
}
