//! Declared things of one kind, by name.

use crate::diagnostics::{Outcome, Problem, suggestion};
use crate::syntax::Name;
use proc_macro2::Span;
use std::collections::{HashMap, HashSet};

/// Names whose declarations have errors. Using one is no further mistake.
#[derive(Default)]
pub struct Broken(pub HashSet<String>);

impl Broken {
    pub fn unknown<'a>(
        &self,
        what: &str,
        name: &Name,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Problem {
        if self.0.contains(&name.text) || self.0.contains("*") {
            return Problem::silent();
        }
        let message = format!("unknown {what} `{name}`{}", suggestion(&name.text, known));
        Problem { is_misspelling: true, ..Problem::new(name.span, message) }
    }
}

pub struct Namespace<T> {
    what: &'static str,
    pub names: Vec<Name>,
    pub values: Vec<T>,
    index: HashMap<String, usize>,
}

impl<T> Namespace<T> {
    pub fn new(what: &'static str) -> Self {
        Namespace { what, names: Vec::new(), values: Vec::new(), index: HashMap::new() }
    }

    pub fn declare(&mut self, name: &Name, value: T) -> Outcome<usize> {
        if let Some(earlier) = self.find(&name.text) {
            return Err(declared_twice(name, self.names[earlier].span));
        }
        self.index.insert(name.text.clone(), self.values.len());
        self.names.push(name.clone());
        self.values.push(value);
        Ok(self.values.len() - 1)
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.index.get(name).copied()
    }

    pub fn resolve(&self, name: &Name, broken: &Broken) -> Outcome<usize> {
        self.find(&name.text).ok_or_else(|| broken.unknown(self.what, name, self.texts()))
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|name| name.text.as_str())
    }

    pub fn name(&self, index: usize) -> &str {
        &self.names[index].text
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }
}

impl<T> std::ops::Index<usize> for Namespace<T> {
    type Output = T;
    fn index(&self, index: usize) -> &T {
        &self.values[index]
    }
}

pub fn declared_twice(name: &Name, earlier: Span) -> Problem {
    Problem::new(name.span, format!("`{name}` is declared twice; rename or remove one"))
        .note(earlier, "it is first declared here")
}

/// Fails at the first name that repeats an earlier one. `_` may repeat.
pub fn distinct<'a>(names: impl IntoIterator<Item = &'a Name>) -> Outcome<()> {
    let mut seen = Namespace::new("");
    names
        .into_iter()
        .filter(|name| name.text != "_")
        .try_for_each(|name| seen.declare(name, ()).map(drop))
}
