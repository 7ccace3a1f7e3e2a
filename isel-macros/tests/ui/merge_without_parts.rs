include!("../support/case.rs");

patterns! { rules:
    class packed: [v2i32];
    merge [load] into [v2i32];
}
