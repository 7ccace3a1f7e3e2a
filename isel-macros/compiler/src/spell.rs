//! A machine's values as Rust.

use crate::machine::Machine;
use isel_ops::{Features, Op, Type};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};

pub fn int(value: impl TryInto<i128>) -> Literal {
    Literal::i128_unsuffixed(value.try_into().unwrap_or(0))
}

/// Generated text as tokens.
pub fn tokens(text: &str) -> TokenStream {
    // `proc_macro2` would first check the text with a lexer of its own, which is unoptimized here.
    let parsed = match proc_macro::is_available() {
        true => text.parse::<proc_macro::TokenStream>().ok().map(TokenStream::from),
        false => text.parse().ok(),
    };
    parsed.expect("generated code has balanced brackets and plain names")
}

pub fn type_name(ty: Type) -> String {
    ty.to_string().to_uppercase()
}

pub fn type_constant(ty: Type) -> Ident {
    format_ident!("{}", type_name(ty))
}

pub fn op_path(machine: &Machine, op: Op) -> String {
    match op.constant_name() {
        Some(name) => format!("Op::{name}"),
        None => format!("OP_{}", identifier(machine.op_name(op))),
    }
}

pub fn op_constant(machine: &Machine, op: Op) -> TokenStream {
    tokens(&op_path(machine, op))
}

/// A name with everything that Rust would not take replaced.
pub fn identifier(name: &str) -> String {
    name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect()
}

pub fn option(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or(quote!(None), |value| quote!(Some(#value)))
}

pub fn handle(kind: &str, index: usize) -> TokenStream {
    let (kind, index) = (format_ident!("{kind}"), int(index));
    quote!(#kind(#index))
}

pub fn slice(items: impl IntoIterator<Item = impl ToTokens>) -> TokenStream {
    let items = items.into_iter();
    quote!(&[#(#items),*])
}

/// The name of a variant without fields.
pub fn debug_name(value: impl std::fmt::Debug) -> Ident {
    format_ident!("{}", format!("{value:?}"))
}

pub fn features(Features(words): Features) -> TokenStream {
    quote!(Features([#(#words),*]))
}
