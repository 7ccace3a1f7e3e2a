include!("../support/case.rs");

patterns! { rules:
    tuple quad = [half0, half1] of pair;
    tuple huge = [sub0..=sub16] of quad;
}
