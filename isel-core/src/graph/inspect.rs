//! Read access to a DAG, for the evaluator and for tools that show it.

use super::{ANYWHERE, Dag, NodeId};
use crate::cfg::Block;
use crate::machine::{PooledConstant, StackObject, span};
use crate::symbol::Symbol;
use crate::target::Target;
use isel_ops::{Cond, Flags, Op, Type};
use std::ops::Range;

/// Nodes go by their index.
#[derive(Clone, Copy)]
pub struct Inspector<'a>(&'a Dag);

pub struct NodeView {
    pub op: Op,
    pub ty: Type,
    pub flags: Flags,
    pub cond: Cond,
    /// The type in memory of an access.
    pub narrow: Type,
    pub space: u16,
    /// A constant's bits, an alignment, or the index of a slot, block, parameter or register.
    pub payload: u64,
    pub symbol: Symbol,
    /// An ordering, or how a register is passed.
    pub code: u8,
}

impl<'a> Inspector<'a> {
    /// `None` unless the DAG holds a finished function as it was read.
    pub fn new(dag: &'a Dag) -> Option<Inspector<'a>> {
        dag.is_as_read.then_some(Inspector(dag))
    }

    /// A DAG in any state, even half built.
    pub fn of(dag: &'a Dag) -> Inspector<'a> {
        Inspector(dag)
    }

    pub fn index(id: NodeId) -> usize {
        id.index()
    }

    pub fn id(index: usize) -> NodeId {
        NodeId(index as u32)
    }

    pub fn location(self, index: usize) -> u32 {
        self.0.facts[index].location
    }

    /// `None` for a floating node.
    pub fn block(self, index: usize) -> Option<Block> {
        Some(self.0.facts[index].block).filter(|&block| block != ANYWHERE)
    }

    /// The last effect before a node.
    pub fn chain(self, index: usize) -> Option<usize> {
        Some(self.0.facts[index].chain).filter(|&id| id != NodeId::NONE).map(NodeId::index)
    }

    pub fn has_effect(self, target: &Target, index: usize) -> bool {
        let node = &self.0.nodes[index];
        crate::graph::has_effect(node, target.signature(node.op))
    }

    /// The user's block of which this one is a part.
    pub fn origin(self, block: Block) -> Block {
        self.0.blocks[block.index()].origin
    }

    pub fn node_count(self) -> usize {
        self.0.nodes.len()
    }

    pub fn node(self, index: usize) -> NodeView {
        let node = &self.0.nodes[index];
        let (op, ty, flags, payload) = (node.op, node.ty, node.flags, node.payload);
        let (cond, narrow, symbol) = (node.cond(), node.narrow(), node.symbol());
        NodeView {
            op,
            ty,
            flags,
            cond,
            narrow,
            space: node.space(),
            payload,
            symbol,
            code: node.code,
        }
    }

    pub fn operands(self, index: usize) -> impl DoubleEndedIterator<Item = usize> + 'a {
        self.0.operands_of(&self.0.nodes[index]).iter().map(|id| id.index())
    }

    /// Each block with its nodes. A phi may lie among the nodes of any block, or of none.
    pub fn blocks(self) -> impl Iterator<Item = (Block, Range<usize>)> + 'a {
        self.0.filled.iter().map(|&block| (block, span(&self.0.blocks[block.index()].nodes)))
    }

    pub fn phis(self, block: Block) -> impl Iterator<Item = usize> + 'a {
        self.0.linked(self.0.blocks[block.index()].last_phi).map(NodeId::index)
    }

    pub fn phi_inputs(self, phi: usize) -> impl Iterator<Item = usize> + 'a {
        self.0.phi_inputs(NodeId(phi as u32)).map(NodeId::index)
    }

    pub fn stack_objects(self) -> &'a [StackObject] {
        &self.0.frame.objects
    }

    pub fn kernel(self) -> Option<crate::machine::KernelFrame> {
        self.0.frame.kernel
    }

    pub fn launch(self) -> Option<&'a crate::target::launch::Launch> {
        self.0.frame.launch.as_deref()
    }

    pub fn constants(self) -> &'a [PooledConstant] {
        &self.0.frame.constants
    }

    pub fn library_functions(self) -> &'a [String] {
        &self.0.frame.library_functions
    }
}
