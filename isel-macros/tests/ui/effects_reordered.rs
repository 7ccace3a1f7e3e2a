include!("../support/case.rs");

patterns! { rules:
    rule copy: store(load(from): i32, to) => {
        STORE(from, to);
        LOAD(from)
    };
}
