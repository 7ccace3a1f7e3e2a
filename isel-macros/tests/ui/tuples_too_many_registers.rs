include!("../support/case.rs");

patterns! { rules:
    tuple two = [low, high] of gpr, align 2, registers [t0..=t4];
}
