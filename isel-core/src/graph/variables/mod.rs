//! Variables, and blocks that are filled in any order.
//!
//! Each time that the user comes to a block is a *visit*. Within one, a variable is just its last
//! value. A read before any assignment gives a *placeholder*, and assignments are recorded at each
//! *exit*. Once the function is complete, [`ssa`] finds what each placeholder stands for, and
//! [`reorder`] writes the graph out as if it had been built with phis, in reverse postorder.

mod frontiers;
mod reorder;
mod ssa;

use super::{GraphBuilder, Node, NodeId, Value};
use crate::cfg::{Block, Cfg};
use isel_ops::{Op, Type};
use std::sync::atomic::{AtomicU32, Ordering};

/// The payload of a phi that is a placeholder. Its first operand becomes what it stands for.
pub(crate) const PLACEHOLDER: u64 = 1;

/// Something that holds one value after another, in the function being built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    function: u32,
    index: u32,
    ty: Type,
}

impl Variable {
    /// The type of its values.
    pub fn ty(self) -> Type {
        self.ty
    }

    /// Its number, which errors show. A function's variables are numbered from zero.
    pub fn index(self) -> usize {
        self.index as usize
    }
}

pub(crate) struct State {
    /// Each of its registers has a slot, which is put into SSA form by itself.
    pub first_slot: u32,
    /// It holds only if `visit` is the present one.
    pub value: Value,
    pub visit: u32,
    pub is_unrecorded: bool,
}

/// A placeholder for a slot at the start of a block, or a slot's value at the end of one.
#[derive(Clone, Copy)]
pub(crate) struct Mention {
    pub slot: u32,
    pub block: Block,
    pub node: NodeId,
}

/// Where the inputs of phis go, for the edges that leave after it.
#[derive(Clone, Copy)]
struct Exit {
    block: Block,
    before: NodeId,
    chain: NodeId,
    location: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub block: Block,
    /// Where its parts start in [`Dag::filled`](super::Dag).
    pub first_part: u32,
}

#[derive(Default)]
pub(crate) struct Variables {
    function: u32,
    pub states: Vec<State>,
    slots: u32,
    pub unrecorded: Vec<u32>,
    pub reads: Vec<Mention>,
    pub writes: Vec<Mention>,
    exits: Vec<Exit>,
    pub(super) visits: Vec<Visit>,
    pub(super) has_left_a_block: bool,
    /// What is being built runs an unknown number of times.
    pub is_in_update: bool,
    buffers: Option<Box<(Cfg, ssa::Ssa, reorder::Buffers)>>,
}

impl Variables {
    pub(super) fn clear(&mut self) {
        self.states.clear();
        self.unrecorded.clear();
        self.reads.clear();
        self.writes.clear();
        self.exits.clear();
        self.visits.clear();
        (self.slots, self.has_left_a_block, self.is_in_update) = (0, false, false);
    }

    pub fn declare(&mut self, ty: Type, registers: usize) -> Variable {
        static FUNCTIONS: AtomicU32 = AtomicU32::new(0);
        if self.states.is_empty() {
            self.function = FUNCTIONS.fetch_add(1, Ordering::Relaxed);
        }
        let value = Value { node: NodeId(0), ty };
        self.states.push(State { first_slot: self.slots, value, visit: 0, is_unrecorded: false });
        self.slots += registers as u32;
        Variable { function: self.function, index: self.states.len() as u32 - 1, ty }
    }

    #[inline]
    pub fn owns(&self, variable: Variable) -> bool {
        variable.function == self.function && variable.index() < self.states.len()
    }

    /// Visits are numbered from one.
    #[inline]
    pub fn visit(&self) -> u32 {
        self.visits.len() as u32
    }
}

impl Node {
    #[inline]
    pub fn is_placeholder(&self) -> bool {
        self.op == Op::PHI && self.payload == PLACEHOLDER
    }
}

impl GraphBuilder<'_> {
    /// The first part of the present visit.
    pub(crate) fn visited_part(&self) -> Block {
        let visit = self.dag.variables.visits.last();
        visit.map_or(Block::ENTRY, |visit| self.dag.filled[visit.first_part as usize])
    }

    #[inline]
    pub(crate) fn record_exit(&mut self, block: Block) {
        let before = NodeId(self.dag.nodes.len() as u32);
        let exit = Exit { block, before, chain: self.chain, location: self.location };
        self.dag.variables.exits.push(exit);
    }

    /// Whether [`GraphBuilder::resolve_variables`] has anything to do.
    #[inline]
    pub(crate) fn is_unresolved(&self) -> bool {
        !self.dag.variables.reads.is_empty() || self.dag.variables.has_left_a_block
    }

    pub(super) fn resolve_variables(&mut self) {
        let mut variables = std::mem::take(&mut self.dag.variables);
        let mut buffers = variables.buffers.take().unwrap_or_default();
        let ((cfg, ssa, reordering), dag) = (&mut *buffers, &mut *self.dag);
        cfg.compute(dag.blocks.len(), |block, at| dag.successors(block).get(at).map(|own| own.to));
        self.error = ssa
            .resolve(dag, cfg, &mut variables)
            .and_then(|inputs| reorder::reorder(dag, cfg, &variables, inputs, reordering))
            .err();
        dag.variables = Variables { buffers: Some(buffers), ..variables };
    }
}
