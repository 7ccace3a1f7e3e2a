//! Starting and ending blocks.

use super::variables::Visit;
use super::{BlockInfo, Edge, GraphBuilder, Node, NodeId, Value};
use crate::cfg::Block;
use isel_ops::{Op, Type};

impl GraphBuilder<'_> {
    pub fn create_block(&mut self) -> Block {
        let block = Block(self.dag.blocks.len() as u32);
        self.dag.blocks.push(BlockInfo {
            nodes: 0..0,
            edges: 0..0,
            origin: block,
            last_phi: NodeId::NONE,
            rest: None,
            started: false,
            weighted: false,
            cold: false,
            address_taken: false,
        });
        block
    }

    /// A block that continues the user's current one.
    pub(crate) fn create_part(&mut self) -> Block {
        let origin = self.dag.filled.last().map(|last| self.dag.blocks[last.index()].origin);
        let part = self.create_block();
        self.dag.blocks[part.index()].origin = origin.unwrap_or(part);
        part
    }

    /// Whether a block is of this function; an error if not.
    #[inline]
    pub(crate) fn owns(&mut self, block: Block) -> bool {
        let is_own = block.index() < self.dag.blocks.len();
        if !is_own {
            self.fail(format!("block {} is of another function", block.0));
        }
        is_own
    }

    /// Whether it is the user's present block, and still open.
    #[inline]
    pub(crate) fn is_visiting(&self, block: Block) -> bool {
        self.current.is_some()
            && self.dag.variables.visits.last().is_some_and(|own| own.block == block)
    }

    /// Starts one of the user's blocks, or goes on where it was left.
    pub(crate) fn visit(&mut self, block: Block) {
        if !self.owns(block) {
            return;
        }
        let part = self.dag.blocks[block.index()].rest.take().unwrap_or(block);
        if self.dag.blocks[part.index()].started {
            self.fail(format!("block {} has its terminator, so nothing can be added", block.0));
        }
        self.dag.variables.visits.push(Visit { block, first_part: self.dag.filled.len() as u32 });
        self.switch_to(part);
    }

    /// Says that the user's present block goes on in `rest`, at the next visit.
    pub(crate) fn leave_until(&mut self, rest: Block) {
        if let Some(visit) = self.dag.variables.visits.last() {
            self.dag.blocks[visit.block.index()].rest = Some(rest);
        }
        self.dag.variables.has_left_a_block = true;
    }

    /// Starts a block or a part, after the last one has ended.
    pub fn switch_to(&mut self, block: Block) {
        let start = self.dag.nodes.len() as u32;
        let info = &mut self.dag.blocks[block.index()];
        (info.nodes, info.started) = (start..start, true);
        self.dag.filled.push(block);
        self.dag.sharing.clear();
        self.current = Some(block);
        self.block_start = NodeId(start);
        self.chain = NodeId::NONE;
    }

    pub fn mark_cold(&mut self) {
        if let Some(block) = self.current {
            self.dag.blocks[block.index()].cold = true;
        }
    }

    pub fn mark_address_taken(&mut self, block: Block) {
        if self.owns(block) {
            self.dag.blocks[block.index()].address_taken = true;
        }
    }

    pub(crate) fn label(&mut self, block: Block) -> Value {
        if block == Block::ENTRY {
            self.fail("nothing may branch to the entry block");
        }
        Value { node: self.push(Node::leaf(Op::LABEL, Type::VOID, block.0 as u64)), ty: Type::VOID }
    }

    /// Ends the current block with these edges, merging those that go to the same block.
    pub(crate) fn end_block(&mut self, edges: &mut [Edge], weighted: bool) {
        let Some(block) = self.current.take() else {
            return self.fail("a block has two terminators");
        };
        if edges.len() > 2 {
            edges.sort_unstable_by_key(|edge| edge.to);
        }
        let start = self.dag.edges.len() as u32;
        for same in edges.chunk_by(|a, b| a.to == b.to) {
            let weight = same.iter().fold(0, |sum: u32, edge| sum.saturating_add(edge.weight));
            self.dag.edges.push(Edge { to: same[0].to, weight });
        }
        let (node_end, edge_end) = (self.dag.nodes.len() as u32, self.dag.edges.len() as u32);
        let info = &mut self.dag.blocks[block.index()];
        (info.nodes.end, info.edges, info.weighted) = (node_end, start..edge_end, weighted);
    }
}
