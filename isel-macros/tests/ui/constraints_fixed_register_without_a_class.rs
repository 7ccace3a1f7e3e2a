include!("../support/case.rs");

patterns! { rules:
    register mode;
    inst SET(a: mode);
}
