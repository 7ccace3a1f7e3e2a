include!("../support/case.rs");

patterns! { rules:
    rule sum: add(a, b): u32 => ADD(a, b);
}
