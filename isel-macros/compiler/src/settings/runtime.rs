//! The readers of what only `runtime` has.

use super::Block;
use crate::diagnostics::{Outcome, fail};
use crate::machine::bounded;
use crate::spell::{debug_name, int, slice};
use crate::syntax::expression::{keyword, number};
use crate::syntax::item::{after, name, registers};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::Token;
use syn::parse::ParseStream;

impl Block<'_, '_> {
    pub(super) fn duties(&self) -> TokenStream {
        let duties = slice(self.machine.duties.iter().map(|&(duty, index)| {
            let (duty, index) = (debug_name(duty), int(index));
            quote!((Duty::#duty, #index))
        }));
        quote!(duties: #duties,)
    }
}

/// `"usual" as "name" in convention`.
pub fn library_function(block: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    let (usual, renamed) = (name(input)?.text, after::<Token![as], _>(input, name)?.text);
    let convention =
        int(if keyword(input, "in") { block.machine.convention_named(&name(input)?)? } else { 0 });
    Ok(
        quote!(LibraryFunction { usual: #usual, name: #renamed, convention: convention_at(#convention) }),
    )
}

pub fn step(_: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    Ok(bounded(number(input)?, 0..=4096)?.into_token_stream())
}

pub fn register_pair(block: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    let (span, names) = (input.span(), registers(input)?);
    if names.len() != 2 {
        return fail(span, "expected two registers");
    }
    Ok(slice(block.registers(&names)?))
}
