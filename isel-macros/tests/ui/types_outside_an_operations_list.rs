include!("../support/case.rs");

patterns! { rules:
    op mix<T: i32 | i64>(a: T, b: T) -> T;
    rule mix: mix(a: f32, b) => FADD(a, b);
}
