include!("../support/case.rs");

patterns! { rules:
    rule byte: load<i8>(address) => LOAD(address);
}
