include!("../support/case.rs");

patterns! { rules:
    tuple two = [low, high] of gpr, registers [t0..=t3];
    tuple even = [low, high] of gpr, align 2, registers [t0..=t3];
}
