// Compiles the including file's `rules` for the machine with encodings.

use isel_macros::patterns;

include!("encoded.rs");

#[allow(deprecated)]
mod target {
    isel_macros::target! { #[under_construction] static TOY = "toy" { super::encoded, super::rules } }
}

fn main() {}
