include!("../support/case.rs");

patterns! { rules:
    platform {
        refuses features ["+soft"];
    }
}
