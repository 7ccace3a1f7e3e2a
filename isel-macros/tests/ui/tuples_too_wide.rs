include!("../support/case.rs");

patterns! { rules:
    tuple huge = [sub0..=sub16] of pair;
}
