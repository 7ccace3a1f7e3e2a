include!("../support/case.rs");

patterns! { rules:
    jump_tables "block-address", min_cases 4;
    #[feature(multiply)]
    jump_tables "label-difference32", min_cases 4;
}
