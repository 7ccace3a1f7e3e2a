//! The module that `#[names]` asks for.

use crate::machine::Machine;
use crate::native::Native;
use crate::spell::{identifier, tokens};
use isel_ops::Features;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

pub fn module(machine: &Machine, native: Option<&Native>, name: &Ident) -> TokenStream {
    let constant = |name: &str, ty: &str, value: String| {
        let name = identifier(name).to_uppercase();
        let prefix = if name.starts_with(|first: char| first.is_ascii_digit()) { "_" } else { "" };
        format!("pub const {prefix}{name}: {ty} = {value};")
    };
    let operations = machine.operations.iter().enumerate().map(|(index, operation)| {
        constant(
            &operation.syntax.name.text,
            "Op",
            format!("Op::from_index(Op::GENERIC + {index})"),
        )
    });
    let registers = (machine.registers.texts().enumerate())
        .map(|(index, name)| constant(name, "Register", format!("Register({index})")));
    let features = (machine.features.texts().zip(&machine.features.values))
        .map(|(name, feature)| (name, feature.closure))
        .map(|(name, Features(words))| constant(name, "Features", format!("Features({words:?})")));
    let relocations = (machine.relocations.iter().enumerate())
        .map(|(index, own)| constant(&own.name.text, "Relocation", format!("Relocation({index})")));
    let fixups = (native.into_iter().flat_map(|native| native.fixups.texts()).enumerate())
        .map(|(index, name)| constant(name, "Fixup", format!("Fixup({index})")));
    let [operations, registers, features, relocations, fixups] = [
        operations.collect::<String>(),
        registers.collect(),
        features.collect(),
        relocations.collect(),
        fixups.collect(),
    ]
    .map(|it| tokens(&it));
    quote! {
        #[allow(unused)]
        pub(crate) mod #name {
            pub mod op { use ::isel_core::Op; #operations }
            pub mod register { use ::isel_core::Register; #registers }
            pub mod feature { use ::isel_core::__private::Features; #features }
            pub mod relocation { use ::isel_core::Relocation; #relocations }
            pub mod fixup { use ::isel_core::encode::Fixup; #fixups }
        }
    }
}
