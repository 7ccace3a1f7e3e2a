//! Compiles patterns that stand in Rust source, outside any macro.

use isel_compiler::Compiled;
use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::quote;
use std::path::{Path, PathBuf};

pub fn in_workspace(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// The input of each `patterns!` at the top level of `source`.
pub fn sets_in(source: &str) -> Vec<TokenStream> {
    let tokens: Vec<TokenTree> = source.parse::<TokenStream>().unwrap().into_iter().collect();
    let input = |window: &[TokenTree]| match window {
        [TokenTree::Ident(name), _, TokenTree::Group(input)] if name == "patterns" => {
            Some(input.stream())
        }
        _ => None,
    };
    tokens.windows(3).filter_map(input).collect()
}

/// Compiles a target named `TEST`, with these attributes.
pub fn compile(attributes: &str, sets: Vec<TokenStream>) -> Compiled {
    let names = sets.iter().filter_map(|set| set.clone().into_iter().next());
    let header = format!("{attributes} static TEST = \"test\" {{ {} }}", quote!(#(#names),*));
    isel_compiler::compile_sources(header.parse().unwrap(), sets, join_names)
}

pub fn with_stream(group: &Group, stream: TokenStream) -> TokenTree {
    let mut changed = Group::new(group.delimiter(), stream);
    changed.set_span(group.span());
    changed.into()
}

/// Stands in for `paste`, which runs only as a macro.
fn join_names(stream: TokenStream) -> TokenStream {
    let join = |token: TokenTree| {
        let TokenTree::Group(group) = &token else { return token };
        let inner = join_names(group.stream());
        let joined = (group.delimiter() == Delimiter::Bracket).then(|| {
            let mut pieces =
                Vec::from_iter(inner.clone().into_iter().map(|piece| piece.to_string()));
            while let Some(at) = pieces.windows(3).position(|three| three[1..] == [":", "upper"]) {
                pieces.splice(at..at + 3, [pieces[at].to_uppercase()]);
            }
            let text = pieces.concat();
            let name = text.strip_prefix('<')?.strip_suffix('>')?;
            let is_name = name.starts_with(|first: char| !first.is_ascii_digit())
                && name.chars().all(|c| c == '_' || c.is_ascii_alphanumeric());
            is_name.then(|| Ident::new(name, group.span()).into())
        });
        joined.flatten().unwrap_or_else(|| with_stream(group, inner))
    };
    stream.into_iter().map(join).collect()
}
