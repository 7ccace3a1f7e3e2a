include!("../support/case.rs");

patterns! { rules:
    tuple swapped = [high, low] of gpr;
}
