//! The pattern language of the isel instruction selector.
//!
//! [`patterns!`] declares registers, instructions and rules, and [`target!`] checks a list of such
//! sets and compiles them into a matcher of nested `match` statements. The crate that uses them
//! also depends on `isel-core`.
//!
//! ```
//! isel_macros::patterns! { first:
//!     class word: [i32];
//!     inst SUM(a: word, b: word) -> word = add(a, b);
//!     rule double: shl(x, 1) => SUM(x, x);
//! }
//!
//! isel_macros::target! {
//!     #[under_construction]
//!     pub static TOY = "toy" { first }
//! }
//!
//! fn main() {
//!     assert_eq!(TOY.name(), "toy");
//! }
//! ```

use proc_macro::TokenStream;

/// Declares a named set of patterns: `patterns! { integer: items... }`.
///
/// Guards and transforms are checked as Rust, in the module where the set stands.
#[proc_macro]
pub fn patterns(input: TokenStream) -> TokenStream {
    isel_compiler::patterns(input.into()).into()
}

/// Compiles sets of patterns into a `static` of type `isel_core::Target`:
/// `target! { pub static TOY = "toy" { registers, scalar::integer } }`.
///
/// With `#[under_construction]`, operations that no rule covers are a warning, not an error.
#[proc_macro]
pub fn target(input: TokenStream) -> TokenStream {
    isel_compiler::target(input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __define(input: TokenStream) -> TokenStream {
    isel_compiler::define(input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __compile(input: TokenStream) -> TokenStream {
    isel_compiler::compile(input.into()).into()
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/language.md")]
struct Manual;
