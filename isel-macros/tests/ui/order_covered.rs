include!("../support/case.rs");

patterns! { rules:
    rule sum: add(a, b) => ADD(a, b);
    rule sum_again: add(x, y): i32 => ADD(y, x);
}
