include!("../support/case.rs");

patterns! { rules:
    rule local: load<space = 3>(address) => LOAD(address);
}
