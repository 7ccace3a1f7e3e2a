//! The static data of a `platform`.

use crate::machine::Platform;
use crate::spell::{self, debug_name, option, slice};
use isel_ops::platform::Stance;
use proc_macro2::TokenStream;
use quote::quote;

pub fn platform(own: &Platform) -> TokenStream {
    let entries = slice(own.entries.iter().map(|(topic, names, stance)| {
        let topic = debug_name(*topic);
        let stance = match stance {
            Stance::Harmless(reason) => quote!(Harmless(#reason)),
            Stance::LeftToLlc => quote!(LeftToLlc),
            Stance::Refused(reason) => quote!(Refused(#reason)),
            Stance::Enables(features) => {
                let features = spell::features(*features);
                quote!(Enables(#features))
            }
            Stance::DataLayout(layout) => quote!(DataLayout(#layout)),
        };
        quote!(Entry { topic: Topic::#topic, names: &[#(#names),*], stance: Stance::#stance })
    }));
    let (triple, data_layout) = (option(own.triple.as_ref()), option(own.data_layout.as_ref()));
    quote!(Platform { triple: #triple, data_layout: #data_layout, entries: #entries })
}
