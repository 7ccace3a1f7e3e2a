include!("../support/case.rs");

patterns! { rules:
    byte_order little;
    byte_order big;
}
