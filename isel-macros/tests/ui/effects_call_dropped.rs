include!("../support/case.rs");

patterns! { rules:
    rule call: call(callee) => ADD(callee, callee);
}
