//! Which set each record goes to: one for each of LLVM's files, or several for a long one.

use crate::names::Names;
use crate::records::Record;

const PATTERNS_IN_SET: usize = 1500;
/// The modules that every import has.
const TAKEN: [&str; 8] =
    ["features", "registers", "operands", "operations", "formats", "transforms", "spare", "own"];

pub struct Origin<'a> {
    pub name: String,
    /// The file and the line at which it starts.
    pub start: (&'a str, u32),
}

pub struct Origins<'a>(pub Vec<Origin<'a>>);

impl<'a> Origins<'a> {
    /// The patterns are in the order of their places.
    pub fn new(patterns: &[Record<'a>], instructions: impl Iterator<Item = Record<'a>>) -> Self {
        let mut starts = Vec::from_iter(
            instructions.chain(patterns.iter().copied()).map(|record| (record.place().0, 0)),
        );
        for file in patterns.chunk_by(|a, b| a.place().0 == b.place().0) {
            starts
                .extend(file.iter().step_by(PATTERNS_IN_SET).skip(1).map(|record| record.place()));
        }
        starts.sort_unstable();
        starts.dedup();
        let mut names = Names(TAKEN.map(String::from).into());
        let origin = |start: (&'a str, u32)| Origin {
            name: names.fresh(&snake_case(start.0.trim_end_matches(".td"))),
            start,
        };
        Origins(starts.into_iter().map(origin).collect())
    }

    pub fn set_of(&self, record: Record) -> usize {
        self.0.partition_point(|origin| origin.start <= record.place()) - 1
    }
}

fn snake_case(name: &str) -> String {
    let (letters, mut snake): (Vec<char>, _) = (name.chars().collect(), String::new());
    for (at, letter) in letters.iter().enumerate() {
        let ends_capitals = at > 1 && letters.get(at + 1).is_some_and(char::is_ascii_lowercase);
        if at > 0
            && letter.is_ascii_uppercase()
            && (!letters[at - 1].is_ascii_uppercase() || ends_capitals)
        {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}
