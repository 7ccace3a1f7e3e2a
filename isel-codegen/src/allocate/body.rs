//! A function as a row of *nodes* that read and write values.
//!
//! Node `n` reads at *point* `2n` and writes at `2n + 1`. What is put in before it lies in the
//! *gap* `2n`. Each block starts with a label, and all its terminators are its last node. Any other
//! node is one instruction, or moves that happen at once.

use super::Step;
use super::uses::{End, Use};
use crate::flow::Edge;
use crate::registers::Cells;
use crate::support::Groups;
use isel_core::{Class, Register};
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Node {
    pub block: u32,
    /// How many calls come before it.
    pub calls: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read(u32),
    Write(u32),
    Early(u32),
    /// It reads the value that the node before has moved there, and overwrites it.
    Modify(u32),
    /// Another access has put this value in a register.
    Again(u32),
    Physical(Register),
    /// Any register will do.
    Undefined,
}

impl Access {
    #[inline]
    pub fn value(self) -> Option<u32> {
        match self {
            Access::Read(value)
            | Access::Write(value)
            | Access::Early(value)
            | Access::Modify(value)
            | Access::Again(value) => Some(value),
            Access::Physical(_) | Access::Undefined => None,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Move {
    pub to: End,
    pub from: End,
    /// It writes a part of a value, and the rest stays.
    pub modifies: bool,
}

#[derive(Default)]
pub struct Body {
    pub nodes: Vec<Node>,
    /// The instructions, each with its node.
    pub steps: Vec<(u32, Step)>,
    /// One for each of their virtual operands, with that operand's class.
    pub accesses: Vec<(Access, Class)>,
    /// In the order of their nodes.
    pub moves: Vec<(u32, Move)>,
    /// By edge.
    pub phis: Groups<Move>,
    /// Those of values that are never live at once are in the order of their points.
    pub uses: Vec<Use>,
    /// The label of each block, and then the number of nodes.
    pub labels: Vec<u32>,
    /// The points at which physical registers are taken.
    pub fixed: Vec<(Range<u32>, Cells)>,
    /// The nodes that call.
    pub calls: Vec<u32>,
    /// Values that must be one web, since their edge has no room for a move.
    pub forced: Vec<(u32, u32)>,
    /// Several computed jumps lead to one block, so no move can stand on their edges.
    pub has_shared_entries: bool,
    /// The cells that instructions name and write, and the marks of the calls.
    pub written: Cells,
}

impl Body {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.steps.clear();
        self.accesses.clear();
        self.moves.clear();
        self.uses.clear();
        self.labels.clear();
        self.fixed.clear();
        self.calls.clear();
        self.forced.clear();
        (self.has_shared_entries, self.written) = (false, 0);
    }

    #[inline]
    pub fn points(&self, block: u32) -> Range<u32> {
        2 * self.labels[block as usize]..2 * self.labels[block as usize + 1]
    }

    /// The last point before an edge. That of an exception is where its call has written.
    #[inline]
    pub fn departure(&self, edge: &Edge) -> u32 {
        let last = self.points(edge.from).end - 1;
        if edge.unwinds { 2 * self.calls[self.at(last).calls as usize - 1] + 1 } else { last }
    }

    #[inline]
    pub fn at(&self, point: u32) -> &Node {
        &self.nodes[point as usize / 2]
    }
}
