//! A set's formats, and the Rust in its encodings, as functions where the set stands.

use super::diagram::{Content, Diagram, Sign};
use super::encoding::{Format, FormatBody, Function};
use super::{ItemKind, Set};
use crate::spell::{identifier, tokens};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

pub fn function_name(index: usize) -> String {
    format!("encoder_{index}")
}

pub fn define(name: &Ident, set: &Set) -> TokenStream {
    let mut defined = std::collections::HashSet::new();
    let formats = set.items.iter().filter_map(|item| match &item.kind {
        ItemKind::Format(format @ Format { body: FormatBody::Bits(diagram), .. }) => {
            defined.insert(&format.name.text).then(|| bit_format(format, diagram))
        }
        _ => None,
    });
    let formats = tokens(&formats.collect::<String>());
    if formats.is_empty() && set.functions.is_empty() {
        return TokenStream::new();
    }
    let functions = set.functions.iter().enumerate().map(function);
    quote! {
        #[allow(dead_code, non_snake_case, unused_braces, unused_parens, clippy::all)]
        impl #name {
            #formats
            #(#functions)*
        }
    }
}

fn function((index, Function { out, parameters, code, span }): (usize, &Function)) -> TokenStream {
    let name = format_ident!("{}", function_name(index));
    let parameters = quote!(#(#parameters: ::isel_core::encode::Operand),*);
    match out {
        Some(out) => {
            let body = quote_spanned!(*span=> let () = { #code };);
            quote!(#[inline] pub(crate) fn #name(#out: &mut ::isel_core::encode::Encoder, #parameters) { #body })
        }
        None => {
            let value = quote_spanned!(*span=> ::isel_core::__private::IntoImmediate::into_immediate({ #code }));
            quote!(#[inline] pub(crate) fn #name(#parameters) -> i64 { #value })
        }
    }
}

/// It refuses a value that has bits beyond its fields.
fn bit_format(format: &Format, diagram: &Diagram) -> String {
    let (mut parameters, mut excess, mut word) = (String::new(), "0".to_owned(), "0".to_owned());
    for (index, (name, sign)) in format.parameters.iter().enumerate() {
        let room = diagram.room(&name.text, *sign);
        let (holes, highest) = (room.holes(), room.top() - 1);
        parameters += &format!(", p{index}: i64");
        excess += &match sign {
            Sign::Unsigned => format!(" | p{index} & {}", !room.bits as i64),
            Sign::Signed => {
                format!(" | p{index} & {holes} | (p{index} >> {highest}).wrapping_add(1) >> 1")
            }
            Sign::Either => format!(
                " | p{index} & {holes} | !(-1..=1).contains(&(p{index} >> {highest})) as i64"
            ),
        };
    }
    for field in &diagram.fields {
        word += &match &field.content {
            Content::Bits(bits) => format!(" | {}", bits << field.position),
            Content::Slice(name, start) => {
                let index = format.parameters.iter().position(|own| own.0.text == name.text);
                let mask = u64::MAX >> (64 - field.width);
                format!(
                    " | (p{} as u64 >> {start} & {mask}) << {}",
                    index.unwrap_or(0),
                    field.position
                )
            }
            Content::Kept => String::new(),
        };
    }
    format!(
        "pub(crate) fn {}(out: &mut ::isel_core::encode::Encoder{parameters}) {{
            let word: u64 = {word};
            out.require_zero({excess});
            out.integer::<{}>(word as i64);
        }}",
        identifier(&format.name.text),
        diagram.bits() / 8,
    )
}
