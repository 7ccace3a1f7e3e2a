//! Unrolls `for NAME in [...] { ... }` where it stands for members of a list in parentheses.

use super::{group, is_punct, is_word, split_commas, substitute};
use proc_macro2::{Delimiter, Group, Punct, Spacing, TokenStream, TokenTree};

/// Most sets have none, and need no rewriting.
pub fn occurs(tokens: TokenStream, in_list: bool) -> bool {
    tokens.into_iter().any(|token| match &token {
        TokenTree::Group(inner) => {
            occurs(inner.stream(), inner.delimiter() == Delimiter::Parenthesis)
        }
        _ => in_list && is_word(&token, "for"),
    })
}

pub fn spread(tokens: TokenStream) -> TokenStream {
    let rewrite = |token: TokenTree| {
        let TokenTree::Group(inner) = &token else { return token };
        let is_list = inner.delimiter() == Delimiter::Parenthesis;
        let stream = if is_list { members(inner.stream()) } else { inner.stream() };
        let mut rewritten = Group::new(inner.delimiter(), spread(stream));
        rewritten.set_span(inner.span());
        rewritten.into()
    };
    tokens.into_iter().map(rewrite).collect()
}

fn members(list: TokenStream) -> TokenStream {
    let tokens: Vec<TokenTree> = list.into_iter().collect();
    let mut output = TokenStream::new();
    for member in tokens.split_inclusive(|token| is_punct(token, ',')) {
        match instances(member) {
            Some(instances) => output.extend(instances),
            None => output.extend(member.iter().cloned()),
        }
    }
    output
}

/// Each is followed by a comma.
fn instances(member: &[TokenTree]) -> Option<TokenStream> {
    let ([first, TokenTree::Ident(name), keyword, list, body]
    | [first, TokenTree::Ident(name), keyword, list, body, TokenTree::Punct(_)]) = member
    else {
        return None;
    };
    (is_word(first, "for") && is_word(keyword, "in")).then_some(())?;
    let (body, names) = (group(body, Delimiter::Brace)?, [name.to_string()]);
    let mut output = TokenStream::new();
    for value in split_commas(group(list, Delimiter::Bracket)?) {
        output.extend(substitute(body.clone(), &names, &[value]));
        output.extend([TokenTree::from(Punct::new(',', Spacing::Alone))]);
    }
    Some(output)
}
