include!("../support/case.rs");

patterns! { rules:
    reserved [r8];
}
