//! LLVM's names, as far as Rust and the pattern language allow them.

use std::collections::HashSet;

#[rustfmt::skip]
const RESERVED: &[&str] = &[
    "Self", "_", "abstract", "as", "async", "await", "become", "box", "break", "build", "const", "continue", "crate",
    "do", "dyn", "early", "else", "encodes", "enum", "extern", "false", "final", "fn", "for", "format", "gen", "if",
    "impl", "in", "label", "let", "loop", "macro", "match", "means", "mod", "move", "mut", "noreg", "opaque", "out",
    "override", "pool", "priv", "pub", "ref", "return", "scratch", "self", "signed", "signless", "slot", "static", "struct", "super",
    "symbol", "temporary", "tied", "trait", "true", "try", "type", "typeof", "undef", "unsafe", "unsized", "use",
    "virtual", "where", "while", "with", "yield", "zero",
];

pub fn identifier(name: &str) -> String {
    let plain = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    match plain.starts_with(|first: char| !first.is_ascii_digit()) {
        true if RESERVED.contains(&&*plain) => plain + "_",
        true => plain,
        false => format!("n{plain}"),
    }
}

/// A name that LLVM must see as it is: an identifier, or else a string.
pub fn spelled(name: &str) -> String {
    if identifier(name) == name { name.to_owned() } else { format!("{name:?}") }
}

/// Text from a description, made safe for a comment of one line.
pub fn remark(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").replace(|c| !matches!(c, ' '..='~'), "?")
}

/// The names of one namespace.
#[derive(Clone, Default)]
pub struct Names(pub HashSet<String>);

impl Names {
    /// `wanted`, or that with a number if it is taken.
    pub fn fresh(&mut self, wanted: &str) -> String {
        let wanted = identifier(wanted);
        let numbered = (2..).map(|number| format!("{wanted}_{number}"));
        let mut candidates = [wanted.clone()].into_iter().chain(numbered);
        candidates.find(|name| self.0.insert(name.clone())).unwrap_or_default()
    }
}

/// `R0..=R7, SP` for a list of registers.
pub fn ranges<'n>(names: impl IntoIterator<Item = &'n str>) -> Vec<String> {
    let split = |name: &'n str| {
        let start = name.find(|c: char| c.is_ascii_digit())?;
        let length = name[start..].bytes().take_while(u8::is_ascii_digit).count();
        let (digits, suffix) = name[start..].split_at(length);
        let number: u32 = digits.parse().ok()?;
        (number.to_string() == digits).then_some((&name[..start], number as u64, suffix))
    };
    let follows = |a: &&'n str, b: &&'n str| {
        split(a)
            .is_some_and(|(prefix, number, suffix)| split(b) == Some((prefix, number + 1, suffix)))
    };
    let names: Vec<&str> = names.into_iter().collect();
    let spell = |run: &[&str]| match run {
        [first, _, .., last] => vec![format!("{}..={}", spelled(first), spelled(last))],
        _ => run.iter().map(|name| spelled(name)).collect(),
    };
    names.chunk_by(follows).flat_map(|run| run.chunks(4096)).flat_map(spell).collect()
}
