include!("../support/case.rs");

patterns! { rules:
    numbers [r0..=r7];
    numbers [r7] from 9;
}
