//! Which alternative each use of a fragment takes. Counting through these gives all combinations.

use crate::diagnostics::{Problem, is_unplaced};
use crate::machine::Machine;
use proc_macro2::Span;

struct Choice {
    fragment: usize,
    used_at: Span,
    alternative: usize,
    count: usize,
}

#[derive(Default)]
pub struct Choices {
    taken: Vec<Choice>,
    next: usize,
}

impl Choices {
    pub fn choose(&mut self, fragment: usize, used_at: Span, count: usize) -> usize {
        if self.next == self.taken.len() {
            self.taken.push(Choice { fragment, used_at, alternative: 0, count });
        }
        self.next += 1;
        self.taken[self.next - 1].alternative
    }

    /// Moves an error from within a shared fragment, which has no place, to where that is used.
    pub fn place(&self, mut problem: Problem, machine: &Machine) -> Problem {
        let is_shared =
            |choice: &&Choice| is_unplaced(machine.fragments[choice.fragment].1.name.span);
        let notes = std::mem::take(&mut problem.notes);
        let used_at = self.taken[..self.next].iter().rfind(is_shared).map(|choice| choice.used_at);
        let place = |span| used_at.filter(|_| is_unplaced(span)).unwrap_or(span);
        problem.span = place(problem.span);
        notes.into_iter().fold(problem, |problem, (span, note)| problem.note(place(span), note))
    }

    /// The fragments and alternatives taken so far, for an error.
    pub fn describe(&self, machine: &Machine) -> Option<String> {
        let spell = |choice: &Choice| {
            let name = &machine.fragments[choice.fragment].1.name;
            match choice.count {
                1 => format!("`{name}`"),
                _ => format!("alternative {} of `{name}`", choice.alternative + 1),
            }
        };
        self.taken[..self.next].iter().map(spell).reduce(|all, next| format!("{all}, {next}"))
    }

    pub fn advance(&mut self) -> bool {
        self.taken.truncate(std::mem::take(&mut self.next));
        while let Some(choice) = self.taken.pop() {
            if choice.alternative + 1 < choice.count {
                self.taken.push(Choice { alternative: choice.alternative + 1, ..choice });
                return true;
            }
        }
        false
    }
}
