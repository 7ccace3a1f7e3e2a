include!("../support/case.rs");

patterns! { rules:
    rule store: store(x, address) => {
        STORE(x, address);
        STORE(x, address)
    };
}
