//! Errors, collected so that one expansion reports them all.

use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;
use std::collections::HashSet;

pub type Outcome<T> = Result<T, Problem>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    /// No types fit. That only rules out one alternative of a fragment, if another has some.
    Types,
    /// A consequence of an error that is reported elsewhere.
    Silent,
    Warning,
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub span: Span,
    pub message: String,
    pub notes: Vec<(Span, String)>,
    pub severity: Severity,
}

impl Problem {
    pub fn new(span: Span, message: impl Into<String>) -> Problem {
        Problem { span, message: message.into(), notes: Vec::new(), severity: Severity::Error }
    }

    pub fn silent() -> Problem {
        Problem::new(Span::call_site(), "").with(Severity::Silent)
    }

    pub fn with(self, severity: Severity) -> Problem {
        Problem { severity, ..self }
    }

    pub fn note(mut self, span: Span, message: impl Into<String>) -> Problem {
        if position(span) != position(self.span) {
            self.notes.push((span, message.into()));
        }
        self
    }

    /// Says in which instance of a family, or use of a fragment, it arose.
    pub fn within(mut self, context: Option<&str>) -> Problem {
        if let Some(context) = context {
            self.message = format!("{}\nin {context}", self.message);
        }
        self
    }

    fn to_tokens(&self) -> TokenStream {
        let error =
            |span, message: &str| quote_spanned!(span=> ::core::compile_error! { #message });
        let message = &self.message;
        let mut tokens = match self.severity {
            // On stable Rust, a macro can warn only through a deprecation.
            Severity::Warning => quote_spanned!(self.span=>
                const _: () = {
                    #[deprecated(note = #message)]
                    const UNDER_CONSTRUCTION: () = ();
                    UNDER_CONSTRUCTION
                };
            ),
            _ => error(self.span, message),
        };
        tokens.extend(self.notes.iter().map(|(span, note)| error(*span, &format!("note: {note}"))));
        tokens
    }
}

impl From<syn::Error> for Problem {
    fn from(error: syn::Error) -> Problem {
        Problem::new(error.span(), error.to_string())
    }
}

pub fn fail<T>(span: Span, message: impl Into<String>) -> Outcome<T> {
    Err(Problem::new(span, message))
}

/// A place in the source, for telling whether two spans are the same.
pub fn position(span: Span) -> (String, usize, usize) {
    let start = span.start();
    (span.file(), start.line, start.column)
}

#[derive(Default)]
pub struct Diagnostics {
    pub problems: Vec<Problem>,
    /// A mistake in a family or fragment comes up once for each instance, at the same token.
    seen: HashSet<(String, usize, usize)>,
    failed: bool,
}

impl Diagnostics {
    pub fn report(&mut self, problem: Problem) {
        self.failed |= problem.severity != Severity::Warning;
        if problem.severity != Severity::Silent && self.seen.insert(position(problem.span)) {
            self.problems.push(problem);
        }
    }

    pub fn take<T>(&mut self, outcome: Outcome<T>) -> Option<T> {
        outcome.map_err(|problem| self.report(problem)).ok()
    }

    pub fn has_failed(&self) -> bool {
        self.failed
    }

    pub fn to_tokens(&self) -> TokenStream {
        self.problems.iter().map(Problem::to_tokens).collect()
    }
}

/// A hint at the known name that is closest to a misspelt one, or nothing.
pub fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let name = name.to_lowercase();
    let distance =
        |other: &'a str| (strsim::damerau_levenshtein(&name, &other.to_lowercase()), other);
    let nearby = known.into_iter().filter(|other| other.len().abs_diff(name.len()) <= 3);
    match nearby.map(distance).min().filter(|&(distance, _)| distance <= name.len().div_ceil(3)) {
        Some((_, closest)) => format!("; did you mean `{closest}`?"),
        None => String::new(),
    }
}

/// `2 operands`, `1 result`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
