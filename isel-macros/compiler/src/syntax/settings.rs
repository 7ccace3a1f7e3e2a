//! Blocks of settings. What follows each word stays tokens, until the names in it are known.

use super::Name;
use super::item::name;
use crate::diagnostics::suggestion;
use proc_macro2::{TokenStream, TokenTree};
use syn::parse::ParseStream;
use syn::{Token, braced};

pub struct Setting {
    pub word: Name,
    pub value: TokenStream,
}

/// Settings in braces, each with a semicolon after it.
pub(super) fn each_setting(
    input: ParseStream,
    mut parse: impl FnMut(Name, ParseStream) -> syn::Result<()>,
) -> syn::Result<()> {
    let body;
    braced!(body in input);
    while !body.is_empty() {
        parse(name(&body)?, &body)?;
        body.parse::<Token![;]>()?;
    }
    Ok(())
}

pub(super) fn block(input: ParseStream) -> syn::Result<Vec<Setting>> {
    let mut settings = Vec::new();
    each_setting(input, |word, input| {
        let mut value = TokenStream::new();
        while !input.is_empty() && !input.peek(Token![;]) {
            value.extend([input.parse::<TokenTree>()?]);
        }
        settings.push(Setting { word, value });
        Ok(())
    })?;
    Ok(settings)
}

pub fn unknown_setting(owner: &str, word: &Name, known: &[&str]) -> syn::Error {
    let hint = suggestion(&word.text, known.iter().copied());
    syn::Error::new(word.span, format!("{owner} has no setting `{word}`{hint}"))
}
