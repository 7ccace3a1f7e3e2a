include!("../support/case.rs");

patterns! { rules:
    rule call: call(callee) => {
        CALL(callee);
        CALL(callee)
    };
}
