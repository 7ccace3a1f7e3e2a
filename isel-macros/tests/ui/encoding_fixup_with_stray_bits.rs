include!("../support/encoded_case.rs");

patterns! { rules:
    fixup far = 2, relative [0b1111, value: 12];
}
