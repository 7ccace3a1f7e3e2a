//! Finds a part of a rule in the text that its author wrote.

use isel_core::__private::Tables;
use isel_core::Target;
use isel_ops::describe::{Guard, Part, Place, Spot};
use std::ops::Range;

/// One line of a set of patterns, without its indentation.
pub struct Excerpt {
    pub place: Place,
    pub text: String,
    pub columns: Range<usize>,
}

/// `None` for the shared rules. A name that stands twice is shown where it is `repeated`, or first.
pub fn find(target: &Target, index: usize, part: Part, repeated: bool) -> Option<Excerpt> {
    let description = target.description();
    let (rule, spots) = (&description.rules[index], &description.spots[index]);
    let written = match part {
        Part::Guard(guard) => match rule.guards[guard] {
            Guard::Fits { term, .. } => Part::Term(term),
            Guard::Rust(_) => part,
        },
        _ => part,
    };
    let spots_of = |part: Part| spots.iter().filter(move |spot| spot.part == part);
    let own = if repeated { spots_of(written).next_back() } else { spots_of(written).next() };
    let &Spot { part, place, column } = own.or_else(|| spots_of(Part::Term(rule.root)).next())?;
    let source = Tables::of(target).sources.get(place.set)?;
    let line = source.text.lines().nth(place.line.checked_sub(source.first_line)?)?;
    let start = line.char_indices().nth(column)?.0;
    let bytes = match part {
        Part::Guard(_) if line[start..].starts_with("if") => condition(line, start),
        _ => term(line, start),
    };
    let indent = line.len() - line.trim_start().len();
    let column = |at: usize| line.get(indent..at).map(|before| before.chars().count());
    let columns = column(bytes.start)?..column(bytes.end)?;
    Some(Excerpt { place, text: line.trim().replace('\t', " "), columns })
}

/// From an `if` to the end of its condition, or of the line.
fn condition(line: &str, start: usize) -> Range<usize> {
    let rest = &line[start..];
    let ends = ["=>", " with ", ";", "//"].into_iter().filter_map(|end| rest.find(end));
    // In a fragment, a bar starts the next alternative.
    let ends = ends.chain(rest.find(" | ").filter(|_| !rest.contains("=>")));
    start..start + rest[..ends.min().unwrap_or(rest.len())].trim_end().len()
}

/// The leaf that starts at a place, or the operation whose parenthesis does.
fn term(line: &str, at: usize) -> Range<usize> {
    let (before, rest) = line.split_at(at);
    if !rest.starts_with('(') {
        let is_part = |c: char| is_word(c) || matches!(c, '-' | '.');
        let length = rest.len() - rest.trim_start_matches(is_part).len();
        return at..at + length.max(1);
    }
    let mut head = before;
    for (open, close) in [('<', '>'), ('[', ']')] {
        head = head.strip_suffix(close).and_then(|it| it.rsplit_once(open)).map_or(head, |it| it.0);
    }
    let mut depth = 0;
    let close = rest.find(|c| {
        depth += (c == '(') as i32 - (c == ')') as i32;
        depth == 0
    });
    head.trim_end_matches(is_word).len()..close.map_or(line.trim_end().len(), |end| at + end + 1)
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}
