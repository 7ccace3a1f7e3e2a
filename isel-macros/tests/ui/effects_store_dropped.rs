include!("../support/case.rs");

patterns! { rules:
    rule store: store(x, address) => ADD(x, address);
}
