include!("../support/case.rs");

patterns! { rules:
    tuple two = [low, high] of late;
    class late: [i32];
}
