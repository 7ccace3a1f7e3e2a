//! The outer syntax of the macros, around the items.

use crate::syntax::Name;
use proc_macro2::{Ident, TokenStream};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, LitStr, Path, Token, Visibility, braced, bracketed};

/// `name: items...`
pub struct SetInput {
    pub name: Ident,
    pub items: TokenStream,
}

impl Parse for SetInput {
    fn parse(input: ParseStream) -> syn::Result<SetInput> {
        if !input.peek2(Token![:]) {
            return Err(input.error("a set of patterns starts with its name and a colon, as in `patterns! { integer: ... }`"));
        }
        let (name, _): (Ident, Token![:]) = (input.parse()?, input.parse()?);
        Ok(SetInput { name, items: input.parse()? })
    }
}

/// `pub static NAME = "name" { sets }`
pub struct Header {
    pub attributes: Vec<Attribute>,
    pub under_construction: bool,
    pub visibility: Visibility,
    pub ident: Ident,
    pub name: String,
    pub sets: Vec<Path>,
}

impl Header {
    pub fn place(&self) -> Name {
        Name::of(&self.ident)
    }
}

impl Parse for Header {
    fn parse(input: ParseStream) -> syn::Result<Header> {
        let (own, attributes): (Vec<_>, _) = input
            .call(Attribute::parse_outer)?
            .into_iter()
            .partition(|attribute| attribute.path().is_ident("under_construction"));
        let visibility = input.parse()?;
        let (_, ident, _, name): (Token![static], Ident, Token![=], LitStr) =
            (input.parse()?, input.parse()?, input.parse()?, input.parse()?);
        let list;
        braced!(list in input);
        let sets =
            Punctuated::<Path, Token![,]>::parse_terminated_with(&list, Path::parse_mod_style)?
                .into_iter()
                .collect();
        Ok(Header {
            attributes,
            under_construction: !own.is_empty(),
            visibility,
            ident,
            name: name.value(),
            sets,
        })
    }
}

/// What arrives once each set's macro has added its tokens: `[] { header } { set } { set }...`
pub struct TargetInput {
    pub header: Header,
    pub sets: Vec<SetInput>,
}

impl Parse for TargetInput {
    fn parse(input: ParseStream) -> syn::Result<TargetInput> {
        fn in_braces<T: Parse>(input: ParseStream) -> syn::Result<T> {
            let inner;
            braced!(inner in input);
            inner.parse()
        }
        let _remaining_sets;
        bracketed!(_remaining_sets in input);
        let mut target = TargetInput { header: in_braces(input)?, sets: Vec::new() };
        while !input.is_empty() {
            target.sets.push(in_braces(input)?);
        }
        Ok(target)
    }
}
