// Compiles the including file's `rules` for the toy machine.

use isel_macros::patterns;

include!("toy.rs");

#[allow(deprecated)]
mod target {
    isel_macros::target! { #[under_construction] static TOY = "toy" { super::toy, super::rules } }
}

fn main() {}
