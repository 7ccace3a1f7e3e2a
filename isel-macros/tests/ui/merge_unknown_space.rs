include!("../support/case.rs");

patterns! { rules:
    tuple two: [v2i32] = [low, high] of gpr;
    merge [load, store] into [v2i32], spaces [3];
}
