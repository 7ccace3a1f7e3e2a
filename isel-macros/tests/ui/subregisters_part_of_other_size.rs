include!("../support/case.rs");

patterns! { rules:
    class quad: [v4i32] { low: pair }
}
