include!("../support/case.rs");

patterns! { rules:
    tuple four = [sub0..=sub3] of gpr, joined [3];
}
