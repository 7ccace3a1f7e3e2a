//! Compiles patterns that stand in Rust source, outside any macro.

use isel_compiler::offline::{self, Compiled};
use proc_macro2::TokenStream;
use quote::quote;
use std::path::{Path, PathBuf};

pub fn in_workspace(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// The input of each `patterns!` at the top level of `source`.
pub fn sets_in(source: &str) -> Vec<TokenStream> {
    offline::inputs_of("patterns", source.parse().unwrap())
}

/// Compiles a target named `TEST`, with these attributes.
pub fn compile(attributes: &str, sets: Vec<TokenStream>) -> Compiled {
    let names = sets.iter().filter_map(|set| set.clone().into_iter().next());
    let header = format!("{attributes} static TEST = \"test\" {{ {} }}", quote!(#(#names),*));
    offline::compile(header.parse().unwrap(), sets)
}
