//! What the user supplies in `src/own.rs`. It takes the place of LLVM's items of the same names.

use isel_compiler::offline::{self, Outline};
use proc_macro2::{Span, TokenStream, TokenTree};
use std::collections::HashSet;

#[derive(Default)]
pub struct Own {
    pub text: String,
    pub sets: Vec<String>,
    /// The word that starts an item, or `fn`, and a name.
    declared: HashSet<(&'static str, String)>,
    mentioned: HashSet<String>,
    pub pointers: Vec<(i128, String)>,
    pub boolean: Option<String>,
}

impl Own {
    /// Fails with the place and the message of a syntax error.
    pub fn read(text: &str) -> Result<Own, (Span, String)> {
        let text = text.trim_start_matches('\u{feff}');
        let tokens = text.parse::<TokenStream>().map_err(|error| {
            (error.span(), "this bracket or quote is not closed, or not opened".to_owned())
        })?;
        let mut own = Own { text: text.to_owned(), ..Own::default() };
        for pair in Vec::from_iter(tokens.clone()).windows(2) {
            if let [TokenTree::Ident(word), TokenTree::Ident(name)] = pair
                && word == "fn"
            {
                own.declared.insert(("fn", name.to_string()));
            }
        }
        for set in offline::inputs_of("patterns", tokens) {
            let Outline { name, declared, pointers, boolean, items } = offline::outline(set)?;
            own.sets.push(name);
            own.declared.extend(declared);
            own.pointers.extend(pointers);
            own.boolean = own.boolean.or(boolean);
            own.note_names(items);
        }
        Ok(own)
    }

    fn note_names(&mut self, tokens: TokenStream) {
        for token in tokens {
            match token {
                TokenTree::Ident(name) => _ = self.mentioned.insert(name.to_string()),
                TokenTree::Group(group) => self.note_names(group.stream()),
                _ => {}
            }
        }
    }

    pub fn declares(&self, word: &'static str, name: &str) -> bool {
        self.declared.contains(&(word, name.to_owned()))
    }

    /// Whether a pattern can call something of this name.
    pub fn supplies(&self, name: &str) -> bool {
        self.declares("fragment", name) || self.declares("op", name)
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.mentioned.contains(name)
    }

    pub fn names(&self, words: &[&str]) -> impl Iterator<Item = String> {
        self.declared.iter().filter(|own| words.contains(&own.0)).map(|own| own.1.clone())
    }
}
