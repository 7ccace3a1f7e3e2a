//! The readers of the kinds of values that any setting may have.

use super::Block;
use crate::diagnostics::Outcome;
use crate::machine::{bounded, plain_type};
use crate::spell::{self, handle, slice, type_constant};
use crate::syntax::Name;
use crate::syntax::expression::number;
use crate::syntax::item::{in_brackets, name};
use isel_ops::Features;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::ParseStream;

pub const MAX_OFFSET: u32 = 1 << 20;

pub fn on(_: &mut Block, _: ParseStream) -> Outcome<TokenStream> {
    Ok(quote!(true))
}

pub fn off(_: &mut Block, _: ParseStream) -> Outcome<TokenStream> {
    Ok(quote!(false))
}

pub fn text(_: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    Ok(name(input)?.text.into_token_stream())
}

pub fn texts(_: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    Ok(slice(in_brackets(input, name)?.into_iter().map(|own| own.text)))
}

pub fn path(_: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    Ok(input.parse::<syn::Path>()?.into_token_stream())
}

pub fn has_path(block: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    path(block, input).map(|_| quote!(true))
}

pub fn offset(_: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    Ok(bounded(number(input)?, 0..=MAX_OFFSET)?.into_token_stream())
}

pub fn types(_: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    let types = in_brackets(input, name)?.iter().map(plain_type).collect::<Outcome<Vec<_>>>()?;
    Ok(slice(types.into_iter().map(type_constant)))
}

/// Without those that they imply, since some settings ask for any one of them.
pub fn features(block: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    let add = |all, name: &Name| {
        Ok(all | Features::only(block.machine.features.resolve(name, &block.machine.broken)?))
    };
    in_brackets(input, name)?.iter().try_fold(Features::NONE, add).map(spell::features)
}

pub fn register(block: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    block.register(&name(input)?)
}

impl Block<'_, '_> {
    pub(super) fn register(&self, name: &Name) -> Outcome<TokenStream> {
        Ok(handle("Register", self.machine.registers.resolve(name, &self.machine.broken)?))
    }

    pub(super) fn registers(&self, names: &[Name]) -> Outcome<Vec<TokenStream>> {
        names.iter().map(|name| self.register(name)).collect()
    }
}
