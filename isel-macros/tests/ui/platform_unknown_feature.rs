include!("../support/case.rs");

patterns! { rules:
    platform {
        enables guarded: flags ["guard"];
    }
}
