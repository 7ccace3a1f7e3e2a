//! The outer syntax of the macros, around the items.

use crate::syntax::Name;
use crate::syntax::family::{group, is_punct};
use proc_macro2::{Delimiter, Ident, Span, TokenStream};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, LitStr, Path, Token, Visibility, braced};

/// `name: items...`
pub struct SetInput {
    pub name: Ident,
    pub items: TokenStream,
}

// syn would first copy every token of a set, which costs as much as parsing them.
impl SetInput {
    pub fn new(input: TokenStream) -> syn::Result<SetInput> {
        let mut tokens = input.into_iter();
        match (tokens.next(), tokens.next()) {
            (Some(name), Some(colon)) if is_punct(&colon, ':') => {
                Ok(SetInput { name: syn::parse2(name.into())?, items: tokens.collect() })
            }
            (first, _) => Err(syn::Error::new(
                first.map_or(Span::call_site(), |first| first.span()),
                "a set of patterns starts with its name and a colon, as in `patterns! { integer: ... }`",
            )),
        }
    }
}

/// `pub static NAME = "name" { sets }`
pub struct Header {
    pub attributes: Vec<Attribute>,
    pub under_construction: bool,
    /// The module to make, with a constant for each name.
    pub names: Option<Ident>,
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
        let (mut attributes, mut under_construction, mut names) = (Vec::new(), false, None);
        for attribute in input.call(Attribute::parse_outer)? {
            if attribute.path().is_ident("under_construction") {
                under_construction = true;
            } else if attribute.path().is_ident("names") {
                names = Some(attribute.parse_args()?);
            } else {
                attributes.push(attribute);
            }
        }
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
            under_construction,
            names,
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

impl TargetInput {
    pub fn new(input: TokenStream) -> syn::Result<TargetInput> {
        let mut groups = input.into_iter().filter_map(|token| group(&token, Delimiter::Brace));
        let header = syn::parse2(groups.next().unwrap_or_default())?;
        Ok(TargetInput { header, sets: groups.map(SetInput::new).collect::<syn::Result<_>>()? })
    }
}
