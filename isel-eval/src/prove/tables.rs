//! Works out in advance what depends only on the answers of a few compares.
//!
//! Flags and condition codes are wide arithmetic on a handful of truth values. A solver would
//! build circuits for all of it. Here it becomes a table: an ordered decision diagram whose
//! questions are the compares and whose leaves are constants.

use super::terms::{Node, Term, Terms};
use isel_ops::meaning::Domain;
use rustc_hash::FxHashMap;

/// A table's size can double with each compare that it depends on.
const MOST_COMPARES: u32 = 16;

#[derive(Default)]
pub struct Tables {
    /// For each term that is a table, a bit for each compare that it depends on.
    questions: Vec<Option<u128>>,
    /// The compare that each of those bits stands for.
    compares: Vec<Term>,
    known: FxHashMap<(Node, u32), Term>,
}

impl Tables {
    /// Takes note of the next term.
    pub fn note(&mut self, node: &Node) {
        let questions = match *node {
            Node::Constant(_) => Some(0),
            Node::Compare(..) => {
                self.compares.push(Term(self.questions.len()));
                1u128.checked_shl(self.compares.len() as u32 - 1)
            }
            // Only a table can come to this: `tabulate` takes any other choice within its limit.
            Node::Choose(..) => self.questions_of(node),
            _ => None,
        };
        self.questions.push(questions);
    }

    /// The compares that the operands depend on, if all are tables and those are few.
    fn questions_of(&self, node: &Node) -> Option<u128> {
        let add = |all, operand: Term| Some(all | self.questions[operand.0]?);
        node.operands().into_iter().try_fold(0, add).filter(|all| all.count_ones() <= MOST_COMPARES)
    }
}

impl Terms {
    /// A node as a table, if its operands are tables and not all constants.
    pub(super) fn tabulate(&mut self, node: Node, width: u32) -> Option<Term> {
        let questions = self.tables.questions_of(&node).filter(|&questions| questions != 0)?;
        let key = (node, width);
        if let Some(&table) = self.tables.known.get(&key) {
            return Some(table);
        }
        let first = self.tables.compares[questions.trailing_zeros() as usize];
        let [then, otherwise] = [true, false].map(|holds| self.given(&key.0, width, first, holds));
        let table = match then == otherwise {
            true => then,
            false if width == 1 && self.is_ones(then) && self.is_zero(&otherwise) => first,
            false => self.intern(Node::Choose(first, then, otherwise), width),
        };
        self.tables.known.insert(key, table);
        Some(table)
    }

    /// The value of a node once the first compare of its operands' tables is answered.
    fn given(&mut self, node: &Node, width: u32, compare: Term, holds: bool) -> Term {
        let answer = self.constant(1, holds as i128);
        let branch = |table: Term| match *self.node(table) {
            _ if table == compare => answer,
            Node::Choose(own, then, _) if own == compare && holds => then,
            Node::Choose(own, _, otherwise) if own == compare => otherwise,
            _ => table,
        };
        let operands: Vec<Term> = node.operands().into_iter().map(branch).collect();
        match *node {
            Node::Binary(op, ..) => self.binary(op, &operands[0], &operands[1]),
            Node::Compare(cond, ..) => self.compare(cond, &operands[0], &operands[1]),
            Node::Choose(..) => self.choose(&operands[0], &operands[1], &operands[2]),
            Node::Slice(_, start) => self.slice(&operands[0], start, width),
            Node::Concat(..) => self.concat(&operands[0], &operands[1]),
            Node::SignExtend(_) => self.extend(&operands[0], width, true),
            Node::Constant(_) | Node::Unknown(_) | Node::Float { .. } => {
                unreachable!("nothing asks for a table of these")
            }
        }
    }
}
