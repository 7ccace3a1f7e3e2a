//! The table of what only `llc` needs.

use crate::machine::Machine;
use crate::settings::Settings;
use crate::spell::{int, slice, tokens};
use proc_macro2::TokenStream;
use quote::quote;

pub fn table(machine: &Machine, settings: &Settings) -> TokenStream {
    let Settings { convention_spellings, runtime_spelling, .. } = settings;
    let forms = slice(machine.spellings.forms.iter().map(|(index, form)| {
        let (index, form) = (int(*index), tokens(&format!("{form:?}")));
        quote!((#index, Spelling::#form))
    }));
    let endings = slice(machine.spellings.endings.iter().map(|(text, instructions)| {
        let instructions = slice(instructions.iter().copied().map(int));
        quote!((#text, #instructions))
    }));
    let jump_tables = slice(machine.jump_tables.iter().map(|declared| {
        let (kind, most) = (&declared.kind, declared.max_instructions);
        quote!(TableSpelling { kind: #kind, max_instructions: #most })
    }));
    let relocations = slice(machine.relocations.iter().map(|relocation| &relocation.spelling));
    quote! {
        Llc {
            forms: #forms,
            endings: #endings,
            relocations: #relocations,
            jump_tables: #jump_tables,
            conventions: &[#(#convention_spellings),*],
            runtime: #runtime_spelling,
        }
    }
}
