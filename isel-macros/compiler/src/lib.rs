//! The pattern compiler behind `isel-macros`. It is no interface of its own, and may change in any
//! release.
//!
//! Tokens go through these stages, each with a module:
//!
//! 1. `syntax` unrolls families and parses items.
//! 2. `machine` resolves the declarations, and `settings` reads the blocks of settings.
//! 3. `lower` inlines fragments and infers types, giving rules as `isel_ops::describe` has them.
//! 4. `program` ranks the rules, `forms` derives their commuted forms, and `tree` factors those.
//! 5. `check` looks for dead rules, overlaps and gaps.
//! 6. `native` resolves and checks the encodings.
//! 7. `generate` writes Rust.

extern crate proc_macro;

mod check;
mod diagnostics;
mod forms;
mod generate;
mod input;
mod lower;
mod machine;
mod native;
mod novelty;
pub mod offline;
mod program;
mod settings;
mod spell;
mod syntax;
mod tree;

#[cfg(test)]
mod order_tests;

#[doc(hidden)]
pub use generate::export;
#[doc(hidden)]
pub use settings::all_words as setting_words;

use diagnostics::{Diagnostics, Stage};
use input::{Header, SetInput, TargetInput};
use machine::Machine;
use native::Native;
use proc_macro2::{Group, Ident, LineColumn, Span, TokenStream, TokenTree};
use program::Program;
use quote::{format_ident, quote};
use settings::Settings;
use syntax::{Name, Set, family};

/// The name of the shared set's file in descriptions.
const SHARED_FILE: &str = "isel-ops/src/shared.isel";
/// That of its combines, which follows the files of the sets.
const COMBINES_FILE: &str = "isel-ops/src/combines.isel";

fn or_error<T>(input: syn::Result<T>, then: impl FnOnce(T) -> TokenStream) -> TokenStream {
    input.map_or_else(syn::Error::into_compile_error, then)
}

/// `patterns!`: unrolls families, and lets `paste` join the names in them.
pub fn patterns(input: TokenStream) -> TokenStream {
    or_error(SetInput::new(input), |SetInput { name, items }| {
        let mut diagnostics = Diagnostics::default();
        let items = family::unroll(items, &mut diagnostics);
        let (errors, source) = (diagnostics.to_tokens(), define_source(&name));
        // rustc prints tokens much faster than a macro walks them.
        let text = items.to_string();
        let may_join = text.split('[').skip(1).any(|rest| rest.trim_start().starts_with('<'));
        match may_join && family::joins_names(items.clone()) {
            true => {
                quote!(#errors #source ::isel_core::__private::paste! { ::isel_macros::__define! { #name: #items } })
            }
            false => [errors, source, define_set(name, items)].into_iter().collect(),
        }
    })
}

/// Keeps the text of the macro's call, so that `isel explain` needs no files.
fn define_source(set: &Ident) -> TokenStream {
    let call = Span::call_site();
    let LineColumn { line, column } = call.start();
    let text = " ".repeat(column) + &call.source_text().unwrap_or_default();
    quote! {
        #[allow(dead_code)]
        impl #set {
            pub(crate) const SOURCE: ::isel_core::__private::SetSource =
                ::isel_core::__private::SetSource { first_line: #line, text: #text };
        }
    }
}

/// The rest of `patterns!`, after `paste`.
pub fn define(input: TokenStream) -> TokenStream {
    or_error(SetInput::new(input), |SetInput { name, items }| define_set(name, items))
}

/// Defines a type with the set's Rust code, and a macro that hands the set's tokens to the next
/// macro in a list. Both have the set's name.
fn define_set(name: Ident, items: TokenStream) -> TokenStream {
    let set = syntax::parse_rust(Name::of(&name), items.clone());
    let hooks = syntax::rust::define_hooks(&name, &set.hooks);
    let encoders = syntax::encoders::define(&name, &set);
    let relay = format_ident!("__isel_{name}");
    let items =
        if items.to_string().contains('$') { family::without_dollars(items) } else { items };
    quote! {
        #hooks
        #encoders
        #[allow(unused_macros)]
        macro_rules! #relay {
            ([($($next:tt)*) $($later:tt)*] $($earlier:tt)*) => {
                $($next)*! { [$($later)*] $($earlier)* { #name: #items } }
            };
        }
        #[allow(unused_imports)]
        pub(crate) use #relay as #name;
    }
}

/// `target!`: starts the chain of macros that collects the sets.
pub fn target(input: TokenStream) -> TokenStream {
    or_error(syn::parse2(input.clone()), |header: Header| {
        let mut chain =
            header.sets.iter().map(|set| quote!(#set)).chain([quote!(::isel_macros::__compile)]);
        let first = chain.next();
        quote!(#first! { [#((#chain))*] { #input } })
    })
}

/// The end of that chain.
pub fn compile(input: TokenStream) -> TokenStream {
    or_error(TargetInput::new(input), |input| {
        let (mut diagnostics, written) = (Diagnostics::default(), input.header.ident.span());
        let definition = compile_target(input, &mut diagnostics);
        diagnostics.resolve_at(written);
        [diagnostics.to_tokens(), definition].into_iter().collect()
    })
}

/// The target's sets, then the shared one.
fn parse_sets(inputs: Vec<SetInput>, diagnostics: &mut Diagnostics) -> Vec<Set> {
    let mut sets: Vec<Set> = inputs
        .into_iter()
        .map(|set| syntax::parse_set(Name::of(&set.name), set.items, diagnostics))
        .collect();
    // `patterns!` has reported the errors in families.
    if sets.iter().any(|set| !set.broken.is_empty()) {
        diagnostics.report(diagnostics::Problem::silent());
    }
    let shared = unplaced(
        [isel_ops::SHARED_PATTERNS, isel_ops::SHARED_COMBINES].concat().parse().unwrap_or_default(),
    );
    let shared = family::unroll(shared, diagnostics);
    sets.push(syntax::parse_set(
        Name { text: "shared".to_owned(), span: Span::call_site() },
        shared,
        diagnostics,
    ));
    sets
}

/// Outside a macro, tokens that are parsed from text get places in a file that does not exist.
fn unplaced(stream: TokenStream) -> TokenStream {
    let without_place = |mut token| {
        if let TokenTree::Group(group) = &token {
            token = Group::new(group.delimiter(), unplaced(group.stream())).into();
        }
        token.set_span(Span::call_site());
        token
    };
    stream.into_iter().map(without_place).collect()
}

/// Runs all stages up to the checks, and gives the result and each set's file to `then`.
fn analyze<T>(
    header: &Header,
    sets: &[Set],
    diagnostics: &mut Diagnostics,
    then: impl FnOnce(&Program, &Settings, Option<&Native>, Vec<String>, &Diagnostics) -> T,
) -> T {
    let own = &sets[..sets.len() - 1];
    let files: Vec<String> =
        own.iter().map(|set| set.name.span.file()).chain([SHARED_FILE.to_owned()]).collect();
    let mut machine = Machine::new(&header.place(), sets, diagnostics);
    let settings = settings::read(&mut machine, sets, diagnostics);
    diagnostics.stage = Stage::Meanings;
    lower::state_meanings(&mut machine, sets, diagnostics);
    diagnostics.stage = Stage::Rules;
    let rules = lower::lower_rules(&mut machine, sets, diagnostics);
    let mut program = Program::new(&machine, rules, diagnostics);
    check::check(&mut program, &header.place(), &files, header.under_construction, diagnostics);
    diagnostics.stage = Stage::Encodings;
    let native =
        Native::new(&program, sets, &header.place(), header.under_construction, diagnostics);
    then(&program, &settings, native.as_ref(), files, diagnostics)
}

fn compile_target(
    TargetInput { header, sets }: TargetInput,
    diagnostics: &mut Diagnostics,
) -> TokenStream {
    let sets = parse_sets(sets, diagnostics);
    let mut names = None;
    let value = analyze(
        &header,
        &sets,
        diagnostics,
        |program, settings, native, files, diagnostics| {
            names = header
                .names
                .as_ref()
                .map(|name| generate::names::module(program.machine, native, name));
            // The static exists even so, which keeps its users from having errors of their own.
            if diagnostics.has_failed() {
                return quote! {
                    ::isel_core::__private::Compiled::EMPTY.for_machine(::isel_core::__private::Tables::EMPTY)
                };
            }
            let (aliases, paths) = ((0..).map(generate::set_alias), &header.sets);
            let aliases = aliases.zip(paths).map(|(alias, path)| quote!(type #alias = #path;));
            let shared = syntax::rust::define_hooks(
                &generate::set_alias(paths.len()),
                &sets[sets.len() - 1].hooks,
            );
            let target = generate::target(program, settings, native, &header.name, files, &sets);
            quote!({ #(#aliases)* #shared #target })
        },
    );
    let Header { attributes, visibility, ident, .. } = header;
    quote! {
        #(#attributes)*
        #[allow(dead_code, non_snake_case, non_upper_case_globals, unreachable_code, unused, clippy::all)]
        #visibility static #ident: ::isel_core::Target = #value;
        #names
    }
}
