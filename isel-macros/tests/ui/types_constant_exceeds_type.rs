include!("../support/case.rs");

patterns! { rules:
    rule mask: and(x, 0x1_0000_0000): i32 => ADD(x, x);
}
