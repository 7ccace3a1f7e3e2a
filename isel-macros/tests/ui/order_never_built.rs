include!("../support/case.rs");

patterns! { rules:
    rule decrement: sub(a, const c) => ADDI(a, { -c });
}
