//! The compiler outside a macro, for tools and tests.

use crate::diagnostics::{Diagnostics, Severity};
use crate::input::{Header, SetInput, TargetInput};
use crate::syntax::{self, ItemKind, Name, family};
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};

pub use crate::diagnostics::Stage;

/// What compiling a target gives.
pub struct Compiled {
    /// The definition of the target.
    pub code: TokenStream,
    /// The errors, warnings and notes, with their places.
    pub messages: Vec<(Span, String)>,
}

/// An error in a target.
pub struct Finding {
    pub stage: Stage,
    pub span: Span,
    pub message: String,
    /// Other places that it speaks of.
    pub notes: Vec<Span>,
}

/// The input of each call of the macro `name` at the top level of a file.
pub fn inputs_of(name: &str, file: TokenStream) -> Vec<TokenStream> {
    let tokens: Vec<TokenTree> = file.into_iter().collect();
    let input = |window: &[TokenTree]| match window {
        [called, bang, TokenTree::Group(input)]
            if family::is_word(called, name) && family::is_punct(bang, '!') =>
        {
            Some(input.stream())
        }
        _ => None,
    };
    tokens.windows(3).filter_map(input).collect()
}

/// What `patterns!` hands on.
pub(crate) fn unrolled(set: TokenStream, diagnostics: &mut Diagnostics) -> Option<SetInput> {
    let SetInput { name, items } = diagnostics.take(SetInput::new(set).map_err(Into::into))?;
    Some(SetInput { name, items: join_names(family::unroll(items, diagnostics)) })
}

fn input(
    header: TokenStream,
    sets: Vec<TokenStream>,
    diagnostics: &mut Diagnostics,
) -> Option<TargetInput> {
    let sets = sets.into_iter().filter_map(|set| unrolled(set, diagnostics)).collect();
    let header: Header = diagnostics.take(syn::parse2(header).map_err(Into::into))?;
    Some(TargetInput { header, sets })
}

/// Compiles the input of `target!` with the inputs of its `patterns!`.
pub fn compile(header: TokenStream, sets: Vec<TokenStream>) -> Compiled {
    let mut diagnostics = Diagnostics::default();
    let code = input(header, sets, &mut diagnostics)
        .map(|input| crate::compile_target(input, &mut diagnostics))
        .unwrap_or_default();
    let messages = (diagnostics.problems.into_iter())
        .flat_map(|problem| [vec![(problem.span, problem.message)], problem.notes].concat());
    Compiled { code, messages: messages.collect() }
}

/// The errors that [`compile`] would give.
pub fn check(header: TokenStream, sets: Vec<TokenStream>) -> Vec<Finding> {
    let mut diagnostics = Diagnostics::default();
    if let Some(TargetInput { header, sets }) = input(header, sets, &mut diagnostics) {
        let sets = crate::parse_sets(sets, &mut diagnostics);
        crate::analyze(&header, &sets, &mut diagnostics, |_, _, _, _, _| ());
    }
    let errors = diagnostics.problems.into_iter().filter(|it| it.severity != Severity::Warning);
    errors
        .map(|problem| Finding {
            stage: problem.stage,
            span: problem.span,
            message: problem.message,
            notes: problem.notes.iter().map(|note| note.0).collect(),
        })
        .collect()
}

/// What a set declares, without regard to any other.
#[derive(Default)]
pub struct Outline {
    pub name: String,
    /// The word that starts each item, and the name that it declares.
    pub declared: Vec<(&'static str, String)>,
    /// Each address space, and the name of its type.
    pub pointers: Vec<(i128, String)>,
    pub boolean: Option<String>,
    /// Its tokens, with families unrolled and names joined.
    pub items: TokenStream,
}

/// Fails with the first syntax error.
pub fn outline(set: TokenStream) -> Result<Outline, (Span, String)> {
    let (mut diagnostics, mut outline) = (Diagnostics::default(), Outline::default());
    if let Some(SetInput { name, items }) = unrolled(set, &mut diagnostics) {
        let set = syntax::parse_set(Name::of(&name), items.clone(), &mut diagnostics);
        (outline.name, outline.items) = (set.name.text, items);
        set.items.into_iter().for_each(|item| outline.add(item.kind));
    }
    diagnostics.problems.into_iter().next().map_or(Ok(outline), |it| Err((it.span, it.message)))
}

impl Outline {
    fn add(&mut self, item: ItemKind) {
        let (word, name) = match item {
            ItemKind::Pointer { space, ty } => return self.pointers.push((space.value, ty.text)),
            ItemKind::Boolean(ty) => return self.boolean = Some(ty.text),
            ItemKind::Feature { name, .. } => ("feature", name),
            ItemKind::Cpu { name, .. } => ("cpu", name),
            ItemKind::Subreg { name, .. } => ("subreg", name),
            ItemKind::Class { name, .. } => ("class", name),
            ItemKind::Tuple(tuple) => ("class", tuple.name),
            ItemKind::Flags(name) | ItemKind::Register { name, .. } => ("register", name),
            ItemKind::Relocation { name, .. } => ("relocation", name),
            ItemKind::Immediate(immediate) => ("imm", immediate.name),
            ItemKind::Format(format) => ("format", format.name),
            ItemKind::Operation(operation) => ("op", operation.name),
            ItemKind::Instruction(instruction) => ("inst", instruction.name),
            ItemKind::Fragment(fragment) => ("fragment", fragment.name),
            _ => return,
        };
        self.declared.push((word, name.text));
    }
}

/// Stands in for `paste`, which runs only as a macro.
fn join_names(stream: TokenStream) -> TokenStream {
    if !family::joins_names(stream.clone()) {
        return stream;
    }
    let join = |token: TokenTree| -> TokenTree {
        let TokenTree::Group(group) = &token else { return token };
        let inner = join_names(group.stream());
        if let Some(name) = joined(&inner).filter(|_| group.delimiter() == Delimiter::Bracket) {
            return Ident::new(&name, group.span()).into();
        }
        let mut copy = Group::new(group.delimiter(), inner);
        copy.set_span(group.span());
        copy.into()
    };
    stream.into_iter().map(join).collect()
}

/// The name that `< pieces >` stands for.
fn joined(inner: &TokenStream) -> Option<String> {
    let words: Vec<String> = inner.clone().into_iter().map(|piece| piece.to_string()).collect();
    let words: Vec<&str> = words.iter().map(|word| word.trim_matches('"')).collect();
    let ["<", ref pieces @ .., ">"] = words[..] else { return None };
    let (mut name, mut rest) = (String::new(), pieces);
    loop {
        let (piece, length) = match rest {
            [] => break,
            [piece, ":", "lower", ..] => (piece.to_lowercase(), 3),
            [piece, ":", "upper", ..] => (piece.to_uppercase(), 3),
            [piece, ..] => (piece.to_string(), 1),
        };
        name += &piece;
        rest = &rest[length..];
    }
    let is_name = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|c| c == '_' || c.is_ascii_alphanumeric());
    is_name.then_some(name)
}
