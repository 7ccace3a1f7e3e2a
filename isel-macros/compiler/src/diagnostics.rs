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

/// The part of the compiler that finds a problem.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    #[default]
    Declarations,
    Meanings,
    Rules,
    /// Rules that can never fire, or that overlap.
    Order,
    Coverage,
    Encodings,
}

/// One instance of an item in a family.
#[derive(Clone)]
pub struct Instance {
    /// The values of the families around it, such as `T = i32`.
    pub values: String,
    /// The item's first token, which all its instances share.
    pub item: Span,
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub span: Span,
    pub message: String,
    pub notes: Vec<(Span, String)>,
    pub severity: Severity,
    /// The item in a family that is at fault. Its other instances are likely to fail in the same way.
    pub family_item: Option<Span>,
    /// It is about one token, so it is a mistake of its own in whichever instance it turns up.
    pub is_misspelling: bool,
    pub stage: Stage,
}

impl Problem {
    pub fn new(span: Span, message: impl Into<String>) -> Problem {
        Problem {
            span,
            message: message.into(),
            notes: Vec::new(),
            severity: Severity::Error,
            family_item: None,
            is_misspelling: false,
            stage: Stage::default(),
        }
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

    /// Names the instance of a family in which it arose, if it did in one.
    pub fn in_instance(self, instance: Option<&Instance>) -> Problem {
        let Some(instance) = instance else { return self };
        let context = format!("the instance with {}", instance.values);
        Problem { family_item: Some(instance.item), ..self.within(Some(&context)) }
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

/// Whether a span is in no source file, as the end of input and the shared patterns are not.
pub fn is_unplaced(span: Span) -> bool {
    position(span) == position(Span::call_site())
}

#[derive(Default)]
pub struct Diagnostics {
    pub problems: Vec<Problem>,
    /// The one that is running.
    pub stage: Stage,
    /// A mistake in a family or fragment comes up once for each instance, at the same token.
    seen: HashSet<(String, usize, usize)>,
    faulty_items: HashSet<(String, usize, usize)>,
    failed: bool,
}

impl Diagnostics {
    pub fn report(&mut self, problem: Problem) {
        self.failed |= problem.severity != Severity::Warning;
        if problem.severity == Severity::Silent {
            return;
        }
        let is_new_item =
            problem.family_item.is_none_or(|item| self.faulty_items.insert(position(item)));
        if self.seen.insert(position(problem.span)) && (is_new_item || problem.is_misspelling) {
            self.problems.push(Problem { stage: self.stage, ..problem });
        }
    }

    pub fn take<T>(&mut self, outcome: Outcome<T>) -> Option<T> {
        outcome.map_err(|problem| self.report(problem)).ok()
    }

    /// Makes all places count as written beside `span`. Otherwise rustc would follow each error
    /// with a trace of the macros that relayed its token.
    pub fn resolve_at(&mut self, span: Span) {
        for problem in &mut self.problems {
            let notes = problem.notes.iter_mut().map(|note| &mut note.0);
            notes.chain([&mut problem.span]).for_each(|own| *own = own.resolved_at(span));
        }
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
    let lower = name.to_lowercase();
    // Case only breaks ties.
    let distance = |other: &'a str| {
        let loose = strsim::damerau_levenshtein(&lower, &other.to_lowercase());
        (loose, strsim::damerau_levenshtein(name, other), other)
    };
    let nearby = known.into_iter().filter(|other| other.len().abs_diff(name.len()) <= 3);
    match nearby.map(distance).min().filter(|&(distance, ..)| distance <= name.len().div_ceil(3)) {
        Some((.., closest)) => format!("; did you mean `{closest}`?"),
        None => String::new(),
    }
}

/// `2 operands`, `1 result`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
