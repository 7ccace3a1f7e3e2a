//! Diagrams: the fields of a word, from its highest bit down, as a processor's manual draws them.

use super::Name;
use super::expression::{literal_follows, number};
use super::item::{in_brackets, name, optional};
use proc_macro2::Span;
use syn::parse::ParseStream;
use syn::{Token, bracketed, token};

pub struct Diagram {
    pub fields: Vec<Field>,
    pub span: Span,
}

pub struct Field {
    pub content: Content,
    /// Its lowest bit in the word.
    pub position: u32,
    pub width: u32,
    pub span: Span,
}

pub enum Content {
    Bits(u64),
    /// The bits of a value from this one on.
    Slice(Name, u32),
    /// `_`: what is there already.
    Kept,
}

/// How a format reads a parameter.
#[derive(Clone, Copy, PartialEq)]
pub enum Sign {
    Unsigned,
    Signed,
    /// It may fit with a sign or without.
    Either,
}

/// The bits of one value that a diagram has room for.
#[derive(Clone, Copy)]
pub struct Room {
    pub bits: u64,
    pub sign: Sign,
}

impl Room {
    /// The bit after the highest.
    pub fn top(self) -> u32 {
        u64::BITS - self.bits.leading_zeros()
    }

    /// Those below the highest that it leaves out.
    pub fn holes(self) -> u64 {
        !self.bits & !u64::MAX.unbounded_shl(self.top())
    }

    pub fn holds(self, value: i64) -> bool {
        let fits_unsigned = value.unbounded_shr(self.top()) == 0;
        let fits_signed = matches!(value.unbounded_shr(self.top().saturating_sub(1)), -1 | 0);
        let fits = (fits_unsigned && self.sign != Sign::Signed)
            || (fits_signed && self.sign != Sign::Unsigned);
        fits && value as u64 & self.holes() == 0
    }
}

fn bit_number(input: ParseStream, range: std::ops::RangeInclusive<i128>) -> syn::Result<u32> {
    let read = number(input)?;
    match range.contains(&read.value) {
        true => Ok(read.value as u32),
        false => {
            let message = format!("expected a number from {} to {}", range.start(), range.end());
            Err(syn::Error::new(read.span, message))
        }
    }
}

/// `0b101`, `5: 3`, `name: 5`, `name[2..7]`, `name[11]` or `_: 6`.
fn field(input: ParseStream) -> syn::Result<Field> {
    let span = input.span();
    let stated_width = || optional::<Token![:], _>(input, |input| bit_number(input, 1..=64));
    let needs_width = || syn::Error::new(span, "this field needs a width, as in `a: 5`");
    let (content, width) = if literal_follows(input) {
        let literal: syn::LitInt = input.parse()?;
        let (bits, text) = (literal.base10_parse::<u64>()?, literal.to_string().replace('_', ""));
        let digits = text.strip_prefix("0b").map(|digits| digits.len() as u32);
        let width = stated_width()?.or(digits).ok_or_else(needs_width)?;
        if bits.unbounded_shr(width) != 0 {
            return Err(syn::Error::new(span, format!("{literal} does not fit in {width} bits")));
        }
        (Content::Bits(bits), width)
    } else if input.parse::<Option<Token![_]>>()?.is_some() {
        (Content::Kept, stated_width()?.ok_or_else(needs_width)?)
    } else {
        let value = name(input)?;
        if input.peek(token::Bracket) {
            let range;
            bracketed!(range in input);
            let start = bit_number(&range, 0..=63)?;
            let end =
                optional::<Token![..], _>(&range, |it| bit_number(it, start as i128 + 1..=64))?;
            (Content::Slice(value, start), end.map_or(1, |end| end - start))
        } else {
            (Content::Slice(value, 0), stated_width()?.ok_or_else(needs_width)?)
        }
    };
    Ok(Field { content, position: 0, width, span })
}

impl Diagram {
    pub fn parse(input: ParseStream) -> syn::Result<Diagram> {
        let (span, mut fields) = (input.span(), in_brackets(input, field)?);
        let mut position = 0;
        for field in fields.iter_mut().rev() {
            field.position = position;
            position += field.width;
        }
        Ok(Diagram { fields, span })
    }

    pub fn bits(&self) -> u32 {
        self.fields.iter().map(|field| field.width).sum()
    }

    /// The fields must fill a word of this size exactly.
    pub fn fill(&self, word: u32) -> syn::Result<()> {
        let bits = self.bits();
        let problem = match bits.cmp(&word) {
            std::cmp::Ordering::Equal => return Ok(()),
            std::cmp::Ordering::Less => format!("they leave a gap of {}", word - bits),
            std::cmp::Ordering::Greater => format!("they overlap by {}", bits - word),
        };
        let message = format!("these fields have {bits} bits, so in a word of {word} {problem}");
        Err(syn::Error::new(self.span, message))
    }

    /// Each field that holds bits of a value, with the name of that and the first of them.
    pub fn slices(&self) -> impl Iterator<Item = (&Field, &Name, u32)> {
        self.fields.iter().filter_map(|field| match &field.content {
            Content::Slice(name, start) => Some((field, name, *start)),
            _ => None,
        })
    }

    pub fn room(&self, value: &str, sign: Sign) -> Room {
        let own = self.slices().filter(|slice| slice.1.text == value);
        let bits =
            own.fold(0, |bits, (field, _, start)| bits | u64::MAX >> (64 - field.width) << start);
        Room { bits, sign }
    }
}
