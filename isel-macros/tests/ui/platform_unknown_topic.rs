include!("../support/case.rs");

patterns! { rules:
    platform {
        harmless atributes ["hot"], "it is a hint";
    }
}
