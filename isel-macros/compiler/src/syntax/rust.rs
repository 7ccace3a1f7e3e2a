//! The Rust inside patterns. Each piece becomes a function where its set stands, so that rustc
//! resolves and checks it there.

use super::Name;
use super::family::is_punct;
use isel_ops::describe::View;
use proc_macro2::{Delimiter, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Guard,
    Transform,
    /// The code is the path of a function that builds an expansion.
    Build,
}

/// The name under which a transform sees the function's features.
pub const CPU: &str = "cpu";

pub struct Hook {
    pub role: Role,
    pub code: TokenStream,
    pub parameters: Vec<(Ident, View)>,
    /// Where it mentions [`CPU`], which follows the other parameters.
    pub cpu: Option<Ident>,
    pub span: Span,
}

impl Hook {
    /// Hooks of one set with the same identity are one function.
    pub fn identity(&self) -> String {
        let mut text = format!("{:?} {}", self.role, self.cpu.is_some());
        for (name, view) in &self.parameters {
            text += &format!(" {name} {view:?}");
        }
        spell(&self.code, &mut text);
        text
    }
}

/// A set is parsed before and after a `macro_rules!` relays it, which keeps the spacing only
/// within operators. Just `&&` and `<<` could also be read as two.
fn spell(code: &TokenStream, text: &mut String) {
    let mut tokens = code.clone().into_iter().peekable();
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Group(group) => {
                *text += &format!(" ({:?}", group.delimiter());
                spell(&group.stream(), text);
                *text += " )";
            }
            TokenTree::Punct(first)
                if first.spacing() == Spacing::Joint
                    && matches!(first.as_char(), '&' | '<')
                    && tokens.next_if(|next| is_punct(next, first.as_char())).is_some() =>
            {
                *text += &format!(" {first}{first}");
            }
            _ => *text += &format!(" {token}"),
        }
    }
}

/// Visits the names in `code` that may be variables: not fields, functions, or parts of a path.
fn variables(code: &TokenStream, visit: &mut impl FnMut(&Ident)) {
    let tokens: Vec<TokenTree> = code.clone().into_iter().collect();
    let is = |index: Option<usize>, character| {
        index.and_then(|index| tokens.get(index)).is_some_and(|token| is_punct(token, character))
    };
    for (index, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Group(group) => variables(&group.stream(), visit),
            TokenTree::Ident(ident) => {
                let (before, second_before) = (index.checked_sub(1), index.checked_sub(2));
                let is_member = is(before, '.') && !is(second_before, '.');
                let in_path = (is(before, ':') && is(second_before, ':'))
                    || (is(Some(index + 1), ':') && is(Some(index + 2), ':'));
                let is_called = matches!(tokens.get(index + 1),
                    Some(TokenTree::Group(next)) if next.delimiter() == Delimiter::Parenthesis);
                if !is_member && !in_path && !is_called {
                    visit(ident);
                }
            }
            _ => {}
        }
    }
}

/// The first mention of a variable.
pub fn variable(code: &TokenStream, name: &str) -> Option<Ident> {
    let mut found = None;
    variables(code, &mut |ident| {
        if found.is_none() && ident == name {
            found = Some(ident.clone());
        }
    });
    found
}

/// The names among `bound` that `code` mentions.
pub fn mentioned(code: &TokenStream, bound: &[(Name, View)], found: &mut Vec<(Ident, View)>) {
    variables(code, &mut |ident| {
        let text = ident.to_string();
        // A name that is marked anywhere in the pattern has that view.
        let views = bound.iter().filter(|(name, _)| name.text == text).map(|pair| pair.1);
        if let Some(view) = views.min_by_key(|&view| view == View::Known)
            && found.iter().all(|(other, _)| other != ident)
        {
            found.push((ident.clone(), view));
        }
    });
}

pub fn hook_name(index: usize) -> String {
    format!("hook_{index}")
}

/// A type named as the set is, with a function for each hook.
pub fn define_hooks(set: &Ident, hooks: &[Hook]) -> TokenStream {
    let private = quote!(::isel_core::__private);
    let arguments = Ident::new("arguments", Span::mixed_site());
    let functions = hooks.iter().enumerate().map(|(index, Hook { role, code, parameters, cpu, span })| {
        let name = format_ident!("{}", hook_name(index));
        if *role == Role::Build {
            let builder = Ident::new("builder", Span::mixed_site());
            let values = parameters.iter().enumerate().map(|(position, (_, view))| match view {
                View::Const => quote!(#private::constant_of(#builder, #arguments[#position])),
                _ => quote!(#arguments[#position]),
            });
            let local = |(position, (ident, _)): (usize, &(Ident, View))| format_ident!("{ident}_{position}", span = ident.span());
            let locals: Vec<Ident> = parameters.iter().enumerate().map(local).collect();
            let call = quote_spanned!(*span=> #code(#builder, #(#locals),*));
            return quote! {
                pub(crate) fn #name(#builder: &mut ::isel_core::Builder, #arguments: &[::isel_core::Value]) -> ::isel_core::Value {
                    let (#(#locals,)*) = (#(#values,)*);
                    #call
                }
            };
        }
        let bindings = parameters.iter().enumerate().map(|(position, (ident, view))| {
            let method = match view {
                View::Const => quote!(constant),
                View::Cond => quote!(cond),
                View::Address => quote!(address),
                View::Known => quote!(known),
                View::Type => quote!(ty),
            };
            quote!(let #ident = #arguments[#position].#method();)
        });
        let last = parameters.len();
        let bindings = bindings.chain(cpu.iter().map(|cpu| quote!(let #cpu = #arguments[#last].cpu();)));
        let value = match role {
            Role::Guard => quote_spanned!(*span=> <i64 as ::core::convert::From<bool>>::from({ #code })),
            _ => quote_spanned!(*span=> ::isel_core::__private::IntoImmediate::into_immediate({ #code })),
        };
        quote! {
            #[inline]
            pub(crate) fn #name(#arguments: &[#private::Argument]) -> i64 {
                #(#bindings)*
                #value
            }
        }
    });
    let table = hooks.iter().enumerate().map(|(index, hook)| match hook.role {
        Role::Build => quote!(None),
        _ => {
            let name = format_ident!("{}", hook_name(index));
            quote!(Some(Self::#name))
        }
    });
    quote! {
        #[allow(non_camel_case_types, dead_code)]
        pub(crate) enum #set {}

        // Families repeat code with numbers put in, which lints would call needless.
        #[allow(dead_code, non_snake_case, unused_braces, unused_parens, unused_variables, clippy::all)]
        impl #set {
            pub(crate) const HOOKS: &[Option<#private::Hook>] = &[#(#table),*];
            #(#functions)*
        }
    }
}
