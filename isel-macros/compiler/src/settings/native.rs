//! The readers of what only `native` has.

use super::Block;
use crate::diagnostics::Outcome;
use crate::machine::{bounded, power_of_two};
use crate::spell::{self, slice};
use crate::syntax::expression::{keyword, number};
use crate::syntax::item::{in_brackets, name, registers};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::ParseStream;

pub fn word(_: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    Ok(bounded(number(input)?, 0..=u32::MAX)?.into_token_stream())
}

pub fn alignment(_: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    Ok(power_of_two(number(input)?)?.into_token_stream())
}

pub fn register_list(block: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    Ok(slice(block.registers(&registers(input)?)?))
}

/// `[registers] from N`.
pub fn numbered_registers(block: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    let list = register_list(block, input)?;
    let first =
        if keyword(input, "from") { bounded(number(input)?, 0..=0x7fff)? as u16 } else { 0 };
    Ok(quote!((#list, #first)))
}

/// `register`, or `pushed register`.
pub fn return_address(block: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    let (is_pushed, register) = (keyword(input, "pushed"), block.register(&name(input)?)?);
    Ok(quote!(ReturnAddress { register: #register, is_pushed: #is_pushed }))
}

/// `type [features]`.
pub fn property(block: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    let (kind, names) = (word(block, input)?, in_brackets(input, name)?);
    let bits = names
        .iter()
        .map(|name| block.machine.feature_mask([name].into_iter()).map(spell::features));
    let bits = slice(bits.collect::<Outcome<Vec<_>>>()?);
    Ok(quote!((#kind, #bits)))
}
