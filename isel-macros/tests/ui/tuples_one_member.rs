include!("../support/case.rs");

patterns! { rules:
    tuple lone = [sub0] of gpr;
}
