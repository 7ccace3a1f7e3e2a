include!("../support/case.rs");

patterns! { rules:
    convention c {
        slot 4;
        slot 8;
    }
}
