//! Parses what gives machine code: `codes`, `format`, `fixup` and `encodes`.

use super::diagram::{Content, Diagram, Sign};
use super::expression::{Parser, keyword, list, literal_follows, number};
use super::item::{after, in_parentheses, name, optional, separated};
use super::rust::mentioned;
use super::{Name, Number};
use crate::diagnostics::suggestion;
use isel_ops::describe::View;
use isel_ops::native::Formula;
use proc_macro2::{Ident, Span, TokenStream};
use syn::parse::ParseStream;
use syn::{Token, braced, bracketed, parenthesized, token};

/// What Rust in an encoding calls its encoder.
pub const OUT: &str = "out";

pub struct Codes {
    pub name: Name,
    pub members: Vec<(Name, Number)>,
}

pub struct Format {
    pub name: Name,
    pub parameters: Vec<(Name, Sign)>,
    pub body: FormatBody,
}

pub enum FormatBody {
    Bits(Diagram),
    Rust(Snippet),
}

pub struct Fixup {
    pub name: Name,
    pub elf: Number,
    pub formula: Formula,
    pub is_listed: bool,
    pub diagram: Option<Diagram>,
    pub serves: Vec<Name>,
}

pub enum Encoding {
    /// `move`.
    Copy,
    /// Each is a sequence, and the first that fits is taken.
    Alternatives(Vec<Vec<Piece>>),
}

pub enum Piece {
    Label(Name),
    Rust(Snippet),
    /// A format or an instruction.
    Call(Name, Vec<Argument>),
}

pub enum Argument {
    /// An operand, a register or a label.
    Name(Name),
    /// A sum of products, each with its sign.
    Sum(Vec<(i64, Vec<Factor>)>, Span),
    Rust(Snippet),
    /// A fixup, and the address that it puts in.
    Fixed(Name, Name),
}

pub enum Factor {
    Number(i64),
    /// One of some codes, or one part of an operand.
    Member(Name, Name),
}

/// A piece of Rust, which has become a function of these operands.
pub struct Snippet {
    pub function: usize,
    pub parameters: Vec<Name>,
    pub span: Span,
}

/// The function for a [`Snippet`].
pub struct Function {
    /// It writes code if it has a name for the encoder, and else gives a number.
    pub out: Option<Ident>,
    pub parameters: Vec<Ident>,
    pub code: TokenStream,
    pub span: Span,
}

/// A name, or a number that stands for one.
fn key(input: ParseStream) -> syn::Result<Name> {
    match literal_follows(input) && input.peek(syn::LitInt) {
        true => input.parse().map(|it: syn::LitInt| Name { text: it.to_string(), span: it.span() }),
        false => name(input),
    }
}

pub(super) fn codes(input: ParseStream) -> syn::Result<Codes> {
    let (table, members);
    table = name(input)?;
    braced!(members in input);
    let member = |input: ParseStream| Ok((key(input)?, after::<Token![=], _>(input, number)?));
    Ok(Codes { name: table, members: list(&members, member)? })
}

/// `name = ELF, listed formula [diagram] for relocations`.
pub(super) fn fixup(input: ParseStream) -> syn::Result<Fixup> {
    let (own, elf) = (name(input)?, after::<Token![=], _>(input, number)?);
    let (mut formula, mut is_listed, mut diagram) = (Formula::Linked, false, None);
    if input.parse::<Option<Token![,]>>()?.is_some() {
        is_listed = keyword(input, "listed");
        let (word, mut known) = (name(input)?, Formula::NAMED.into_iter());
        formula =
            known.find(|named| named.0 == word.text).map(|named| named.1).ok_or_else(|| {
                let hint = suggestion(&word.text, Formula::NAMED.map(|named| named.0));
                syn::Error::new(word.span, format!("a fixup has no formula `{word}`{hint}"))
            })?;
        let fields = Diagram::parse(input)?;
        fields.fill(
            [8, 16, 32, 64]
                .into_iter()
                .min_by_key(|word: &u32| word.abs_diff(fields.bits()))
                .unwrap_or(32),
        )?;
        let is_stray = |field: &&super::diagram::Field| match &field.content {
            Content::Slice(value, _) => value.text != "value" && value.text != "rounded",
            Content::Bits(_) => true,
            Content::Kept => false,
        };
        let stray = fields.fields.iter().find(is_stray).map(|field| field.span);
        if let Some(span) = stray.or(fields.slices().next().is_none().then_some(fields.span)) {
            return Err(syn::Error::new(
                span,
                "a fixup writes bits of `value` or `rounded`, and keeps the others with `_`",
            ));
        }
        diagram = Some(fields);
    }
    let serves = optional::<Token![for], _>(input, |input| separated(input, name))?;
    Ok(Fixup { name: own, elf, formula, is_listed, diagram, serves: serves.unwrap_or_default() })
}

impl Parser {
    /// Rust in braces. Its function takes those of `names` that it mentions.
    fn snippet(
        &mut self,
        input: ParseStream,
        names: &[Name],
        writes: bool,
    ) -> syn::Result<Snippet> {
        let body;
        let span = braced!(body in input).span.join();
        let (code, mut found): (TokenStream, _) = (body.parse()?, Vec::new());
        let out = writes.then(|| Name { text: OUT.to_owned(), span });
        let known: Vec<_> = names.iter().cloned().chain(out).map(|it| (it, View::Known)).collect();
        mentioned(&code, &known, &mut found);
        let (out, parameters): (Vec<Ident>, _) =
            found.into_iter().map(|it| it.0).partition(|it| writes && it == OUT);
        let out = writes.then(|| out.into_iter().next().unwrap_or(Ident::new("_out", span)));
        let snippet = Snippet {
            function: self.functions.len(),
            parameters: parameters.iter().map(Name::of).collect(),
            span,
        };
        self.functions.push(Function { out, parameters, code, span });
        Ok(snippet)
    }

    pub(super) fn format(&mut self, input: ParseStream) -> syn::Result<Format> {
        let own = name(input)?;
        let parameters = in_parentheses(input, |input| {
            let signs = [("signed", Sign::Signed), ("signless", Sign::Either)];
            let stated =
                signs.into_iter().find(|sign| super::instruction::qualifier(input, sign.0));
            Ok((name(input)?, stated.map_or(Sign::Unsigned, |sign| sign.1)))
        })?;
        let names: Vec<Name> = parameters.iter().map(|parameter| parameter.0.clone()).collect();
        let word = optional::<Token![->], _>(input, name)?;
        input.parse::<Token![=]>()?;
        let (body, used) = if input.peek(token::Brace) {
            let snippet = self.snippet(input, &names, true)?;
            let used = snippet.parameters.clone();
            (FormatBody::Rust(snippet), used)
        } else {
            let diagram = Diagram::parse(input)?;
            diagram.fill(word.map_or(Ok(32), word_size)?)?;
            if let Some(kept) = diagram.fields.iter().find(|it| matches!(it.content, Content::Kept))
            {
                return Err(syn::Error::new(
                    kept.span,
                    "this leaves a gap; a format gives every bit",
                ));
            }
            let used = diagram.slices().map(|slice| slice.1.clone()).collect();
            (FormatBody::Bits(diagram), used)
        };
        let lacks = |list: &[Name], name: &&Name| list.iter().all(|other| other.text != name.text);
        if let Some(stray) = used.iter().find(|name| lacks(&names, name)) {
            let hint = suggestion(&stray.text, names.iter().map(|name| name.text.as_str()));
            return Err(syn::Error::new(
                stray.span,
                format!("`{own}` has no parameter `{stray}`{hint}"),
            ));
        } else if let Some(unused) = names.iter().find(|name| lacks(&used, name)) {
            return Err(syn::Error::new(unused.span, format!("`{unused}` is not encoded")));
        }
        Ok(Format { name: own, parameters, body })
    }

    /// What follows `encodes`, if that comes next. `names` are those of the results and operands.
    pub(super) fn encoding(
        &mut self,
        input: ParseStream,
        names: &[Name],
    ) -> syn::Result<Option<(Encoding, Span)>> {
        let span = input.span();
        if !keyword(input, "encodes") {
            return Ok(None);
        } else if keyword(input, "move") {
            return Ok(Some((Encoding::Copy, span)));
        }
        let mut alternatives = vec![self.pieces(input, names)?];
        while let Some(next) = optional::<Token![|], _>(input, |input| self.pieces(input, names))? {
            alternatives.push(next);
        }
        Ok(Some((Encoding::Alternatives(alternatives), span)))
    }

    fn pieces(&mut self, input: ParseStream, names: &[Name]) -> syn::Result<Vec<Piece>> {
        if !input.peek(token::Bracket) {
            return Ok(vec![self.piece(input, names)?]);
        }
        let (inner, mut pieces);
        bracketed!(inner in input);
        pieces = Vec::new();
        while !inner.is_empty() {
            if inner.peek2(Token![:]) {
                pieces.push(Piece::Label((name(&inner)?, inner.parse::<Token![:]>()?).0));
                continue;
            }
            pieces.push(self.piece(&inner, names)?);
            if !inner.is_empty() {
                inner.parse::<Token![,]>()?;
            }
        }
        Ok(pieces)
    }

    fn piece(&mut self, input: ParseStream, names: &[Name]) -> syn::Result<Piece> {
        if input.peek(token::Brace) {
            return self.snippet(input, names, true).map(Piece::Rust);
        }
        Ok(Piece::Call(
            name(input)?,
            in_parentheses(input, |input| self.encoded_argument(input, names))?,
        ))
    }

    fn encoded_argument(&mut self, input: ParseStream, names: &[Name]) -> syn::Result<Argument> {
        let span = input.span();
        if input.peek(token::Brace) {
            return self.snippet(input, names, false).map(Argument::Rust);
        } else if input.cursor().ident().is_some() && !input.peek2(Token![.]) {
            let first = name(input)?;
            if !input.peek(token::Paren) {
                return Ok(Argument::Name(first));
            }
            let inner;
            parenthesized!(inner in input);
            return Ok(Argument::Fixed(first, name(&inner)?));
        }
        let mut products = Vec::new();
        loop {
            let sign = if input.parse::<Option<Token![-]>>()?.is_some() { -1 } else { 1 };
            let mut factors = vec![factor(input)?];
            while let Some(next) = optional::<Token![*], _>(input, factor)? {
                factors.push(next);
            }
            products.push((sign, factors));
            if input.parse::<Option<Token![+]>>()?.is_none() && !input.peek(Token![-]) {
                return Ok(Argument::Sum(products, span));
            }
        }
    }
}

fn factor(input: ParseStream) -> syn::Result<Factor> {
    match literal_follows(input) {
        true => Ok(Factor::Number(input.parse::<syn::LitInt>()?.base10_parse::<u64>()? as i64)),
        false => Ok(Factor::Member(name(input)?, after::<Token![.], _>(input, key)?)),
    }
}

fn word_size(word: Name) -> syn::Result<u32> {
    let bits = word.text.strip_prefix('u').and_then(|bits| bits.parse::<u32>().ok());
    bits.filter(|bits| bits.is_multiple_of(8) && (8..=64).contains(bits))
        .ok_or_else(|| syn::Error::new(word.span, "a word is whole bytes, from `u8` to `u64`"))
}
