include!("../support/toy.rs");
include!("../support/doubling.rs");

isel_macros::patterns! { rules:
    rule add_inverted: add(a, xor(b, -1)) => ADD(a, b);
}

#[allow(deprecated)]
mod target {
    use super::*;
    isel_macros::target! { #[under_construction] static TOY = "toy" { toy, doubling, rules } }
}

fn main() {}
