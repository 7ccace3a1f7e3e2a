include!("../support/case.rs");

patterns! { rules:
    tuple two = [low, high] of gpr, aligned 2;
}
