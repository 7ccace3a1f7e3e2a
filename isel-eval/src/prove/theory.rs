//! What it takes to state terms to a solver.

use super::terms::{Term, Terms};
use easy_smt::{Context, SExpr};

pub trait Theory: Default {
    /// The steps in which Z3 decides a formula.
    const TACTICS: &[&str];

    fn sort(writer: &Writer, width: u32) -> SExpr;
    /// What keeps an unknown of that sort within its width.
    fn constraint(writer: &Writer, unknown: SExpr, width: u32) -> Option<SExpr>;
    /// The formula that a term of one bit is one.
    fn is_set(writer: &Writer, truth: SExpr) -> SExpr;
    /// A term, from the names of its operands. `None` leaves it unknown.
    fn state(&mut self, writer: &Writer, terms: &Terms, term: Term) -> Option<SExpr>;
}

/// Shorthands for S-expressions.
pub struct Writer<'c>(pub &'c Context);

impl Writer<'_> {
    pub fn atom(&self, text: &str) -> SExpr {
        self.0.atom(text)
    }

    pub fn name(&self, term: Term) -> SExpr {
        self.0.atom(format!("t{}", term.0))
    }

    pub fn call(&self, function: &str, operands: &[SExpr]) -> SExpr {
        self.0.list([&[self.atom(function)], operands].concat())
    }

    /// As in `(_ extract 7 0)`.
    pub fn indexed(&self, name: &str, indices: &[u32]) -> SExpr {
        let indices = indices.iter().map(|&index| self.0.numeral(index));
        self.0.list([self.atom("_"), self.atom(name)].into_iter().chain(indices).collect())
    }

    /// Calls an indexed function.
    pub fn apply(&self, name: &str, indices: &[u32], operands: &[SExpr]) -> SExpr {
        self.0.list([&[self.indexed(name, indices)], operands].concat())
    }
}
