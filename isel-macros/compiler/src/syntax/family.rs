//! Unrolls `for` families, on tokens, before anything is parsed.

mod spread;

use crate::diagnostics::{Diagnostics, Outcome, fail};
use proc_macro2::{Delimiter, Group, Literal, Punct, Spacing, TokenStream, TokenTree};
use quote::quote;

/// Nested families multiply, so their total is bounded.
const MAX_INSTANCES: usize = 50_000;

pub fn is_punct(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == character)
}

pub fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

pub fn group(token: &TokenTree, delimiter: Delimiter) -> Option<TokenStream> {
    match token {
        TokenTree::Group(group) if group.delimiter() == delimiter => Some(group.stream()),
        _ => None,
    }
}

/// One item's tokens.
pub struct RawItem {
    pub attributes: Vec<TokenTree>,
    pub tokens: Vec<TokenTree>,
}

/// Cuts a stream into items, so that a mistake in one does not hide the others.
pub fn split_items(stream: TokenStream) -> Vec<RawItem> {
    let mut items = Vec::new();
    let mut rest = stream.into_iter().peekable();
    while rest.peek().is_some() {
        let mut attributes = Vec::new();
        while let Some(hash) = rest.next_if(|token| is_punct(token, '#')) {
            attributes.push(hash);
            attributes.extend(rest.next_if(|token| group(token, Delimiter::Bracket).is_some()));
        }
        let is_braces = |token: &TokenTree| matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
        let ends_at_braces = rest.peek().is_some_and(|first| {
            is_braces(first)
                || [
                    "for",
                    "class",
                    "codes",
                    "convention",
                    "device",
                    "native",
                    "platform",
                    "runtime",
                    "subregisters",
                ]
                .iter()
                .any(|word| is_word(first, word))
        });
        let mut tokens = Vec::new();
        for token in rest.by_ref() {
            let is_end = is_punct(&token, ';') || (ends_at_braces && is_braces(&token));
            tokens.push(token);
            if is_end {
                break;
            }
        }
        if !matches!(&tokens[..], [only] if is_punct(only, ';') && attributes.is_empty()) {
            items.push(RawItem { attributes, tokens });
        }
    }
    items
}

/// Replaces each family by one group for each instance: `#[instance("T = i32")] { items }`.
pub fn unroll(stream: TokenStream, diagnostics: &mut Diagnostics) -> TokenStream {
    let has_lists = spread::occurs(stream.clone(), false);
    let items = unroll_within(stream, diagnostics, &mut { MAX_INSTANCES });
    if has_lists { spread::spread(items) } else { items }
}

fn unroll_within(
    stream: TokenStream,
    diagnostics: &mut Diagnostics,
    budget: &mut usize,
) -> TokenStream {
    let mut output = TokenStream::new();
    for RawItem { attributes, tokens } in split_items(stream) {
        output.extend(attributes);
        let body = match &tokens[..] {
            [only] => group(only, Delimiter::Brace),
            [first, ..] if is_word(first, "for") => {
                // The marker keeps the names that the family might have declared from causing more errors.
                Some(diagnostics.take(instances(&tokens, budget)).unwrap_or_else(|| {
                    quote!(
                        #[broken]
                        {}
                    )
                }))
            }
            _ => None,
        };
        match body {
            Some(body) => output.extend([TokenTree::from(Group::new(
                Delimiter::Brace,
                unroll_within(body, diagnostics, budget),
            ))]),
            None => output.extend(tokens),
        }
    }
    output
}

fn split_commas(stream: TokenStream) -> Vec<Vec<TokenTree>> {
    let tokens: Vec<TokenTree> = stream.into_iter().collect();
    tokens
        .split(|token| is_punct(token, ','))
        .filter(|piece| !piece.is_empty())
        .map(<[_]>::to_vec)
        .collect()
}

fn instances(tokens: &[TokenTree], budget: &mut usize) -> Outcome<TokenStream> {
    let shape = || {
        fail(
            tokens[0].span(),
            "a family is `for NAME in [...] { ... }` or `for (A, B) in [(...), ...] { ... }`",
        )
    };
    let [_, head, keyword, list, body] = tokens else { return shape() };
    let (true, Some(list), Some(body)) =
        (is_word(keyword, "in"), group(list, Delimiter::Bracket), group(body, Delimiter::Brace))
    else {
        return shape();
    };
    let tuple = group(head, Delimiter::Parenthesis);
    let mut names = Vec::new();
    for name in tuple.clone().map_or_else(|| vec![vec![head.clone()]], split_commas) {
        match &name[..] {
            [TokenTree::Ident(ident)] if names.contains(&ident.to_string()) => {
                return fail(ident.span(), format!("`{ident}` is declared twice"));
            }
            [TokenTree::Ident(ident)] => names.push(ident.to_string()),
            _ => return fail(name[0].span(), "expected the name of a family's variable"),
        }
    }
    let mut output = TokenStream::new();
    for row in split_commas(list) {
        let values = match (&tuple, &row[..]) {
            (None, _) => vec![row.clone()],
            (Some(_), [only]) => {
                group(only, Delimiter::Parenthesis).map(split_commas).unwrap_or_default()
            }
            _ => Vec::new(),
        };
        if values.len() != names.len() {
            return fail(
                row[0].span(),
                format!(
                    "this row must have {} values in parentheses, one for each variable",
                    names.len()
                ),
            );
        }
        let Some(left) = budget.checked_sub(1) else {
            return fail(
                tokens[0].span(),
                format!("a set may have {MAX_INSTANCES} instances of families"),
            );
        };
        *budget = left;
        let spell = |(name, value): (&String, &Vec<TokenTree>)| {
            let text: String = value.iter().map(ToString::to_string).collect();
            // The family that goes through a list names its own rows.
            let is_list = text.starts_with('[') && !text.starts_with("[<");
            format!("{name} = {}", if is_list { ".." } else { &text })
        };
        let label =
            Literal::string(&names.iter().zip(&values).map(spell).collect::<Vec<_>>().join(", "));
        let items = substitute(body.clone(), &names, &values);
        output.extend(quote!(#[instance(#label)] { #items }));
    }
    Ok(output)
}

fn substitute(stream: TokenStream, names: &[String], values: &[Vec<TokenTree>]) -> TokenStream {
    let mut output = Vec::new();
    for token in stream {
        match &token {
            TokenTree::Ident(ident) => {
                let text = ident.to_string();
                match names.iter().position(|name| *name == text) {
                    Some(index) => output.extend(values[index].iter().cloned()),
                    None => output.push(token),
                }
            }
            TokenTree::Group(inner) => {
                let mut replaced =
                    Group::new(inner.delimiter(), substitute(inner.stream(), names, values));
                replaced.set_span(inner.span());
                output.push(replaced.into());
            }
            _ => output.push(token),
        }
    }
    output.into_iter().collect()
}

/// Whether the stream has a `[< ... >]` for `paste` to join.
pub fn joins_names(stream: TokenStream) -> bool {
    stream.into_iter().any(|token| match &token {
        TokenTree::Group(inner) => {
            let opens = inner.delimiter() == Delimiter::Bracket
                && inner.stream().into_iter().next().is_some_and(|first| is_punct(&first, '<'));
            opens || joins_names(inner.stream())
        }
        _ => false,
    })
}

/// The tokens go through a `macro_rules!`, where a `$` would mean something else. It is a syntax
/// error, and so is the `?` that takes its place.
pub fn without_dollars(stream: TokenStream) -> TokenStream {
    let replace = |token: TokenTree| match &token {
        TokenTree::Group(inner) => {
            let mut replaced = Group::new(inner.delimiter(), without_dollars(inner.stream()));
            replaced.set_span(inner.span());
            replaced.into()
        }
        _ if is_punct(&token, '$') => {
            let mut mark = Punct::new('?', Spacing::Alone);
            mark.set_span(token.span());
            mark.into()
        }
        _ => token,
    };
    stream.into_iter().map(replace).collect()
}
