include!("../support/case.rs");

patterns! { rules:
    tuple two: [v2i32] = [low, high] of gpr;
    merge [atomic_add] into [v2i32];
}
