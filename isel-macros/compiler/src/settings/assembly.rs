//! The readers of what inline assembly needs.

use super::{Block, register_list, texts};
use crate::diagnostics::{Outcome, fail};
use crate::spell::{handle, slice, type_constant};
use crate::syntax::Name;
use crate::syntax::expression::keyword;
use crate::syntax::item::{in_brackets, name};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::parse::ParseStream;

/// Each type of a class, and the class.
fn typed(block: &Block, class: &Name) -> Outcome<Vec<(Ident, TokenStream)>> {
    let index = block.machine.classes.resolve(class, &block.machine.broken)?;
    let types = &block.machine.classes[index].types;
    if types.is_empty() {
        return fail(class.span, "this class holds no type");
    }
    Ok(types.iter().map(|&ty| (type_constant(ty), handle("Class", index))).collect())
}

/// `[letters] [classes]`, and then perhaps `among [registers]` or `memory [operands]`.
pub fn letters(block: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    let (names, mut classes) = (texts(block, input)?, Vec::new());
    for class in in_brackets(input, name)? {
        classes.extend(typed(block, &class)?.into_iter().map(|(ty, class)| quote!((#ty, #class))));
    }
    let among = if keyword(input, "among") { register_list(block, input)? } else { quote!(&[]) };
    let memory = keyword(input, "memory").then(|| texts(block, input)).transpose()?;
    let (classes, memory) = (slice(classes), memory.map_or(quote!(None), |own| quote!(Some(#own))));
    Ok(quote!(Letters { names: #names, classes: #classes, among: #among, memory: #memory }))
}

/// `"name" [registers]`.
pub fn named_registers(block: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    let (text, registers) = (name(input)?.text, register_list(block, input)?);
    Ok(quote!((#text, #registers)))
}

/// `class "text"`.
pub fn snippet(block: &mut Block, input: ParseStream) -> Outcome<TokenStream> {
    let ((ty, class), text) = (typed(block, &name(input)?)?.swap_remove(0), name(input)?.text);
    Ok(quote!(Snippet { ty: #ty, class: #class, text: #text }))
}
