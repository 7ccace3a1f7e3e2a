include!("../support/case.rs");

patterns! { rules:
    for (T, INST) in [(i32, ADD), (i64, ADD)] {
        rule sum: add(a, b): T => INST(a, b);
    }
}
