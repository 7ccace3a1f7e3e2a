include!("../support/case.rs");

patterns! { rules:
    rule sum: add(x, load(address)) => ADD(x, address);
}
