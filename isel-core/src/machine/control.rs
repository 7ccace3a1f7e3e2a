//! What follows from a function's edges: predecessors and loops.

use super::{MachineBlock, MachineFunction};
use crate::cfg::{Block, Cfg};

/// Each list is indexed by block.
#[derive(Clone)]
pub(super) struct ControlFlow {
    /// Where a block is in the layout.
    positions: Vec<Option<u32>>,
    /// Where its predecessors start.
    starts: Vec<u32>,
    predecessors: Vec<Block>,
    loop_depths: Vec<u32>,
}

impl MachineFunction {
    /// For each number, where its block is in the layout.
    pub(super) fn block_positions(&self) -> Vec<Option<u32>> {
        let count = self.blocks.iter().map(|block| block.id.index() + 1).max().unwrap_or(1);
        let mut positions = vec![None; count];
        (0..)
            .zip(&self.blocks)
            .for_each(|(position, block)| positions[block.id.index()] = Some(position));
        positions
    }

    #[doc(hidden)]
    #[inline]
    pub fn block_at(&self, position: u32) -> MachineBlock<'_> {
        MachineBlock { function: self, data: &self.blocks[position as usize] }
    }

    pub(super) fn find_cfg(&self, positions: &[Option<u32>]) -> Cfg {
        let mut cfg = Cfg::default();
        cfg.compute(positions.len(), |block, index| {
            Some(self.block_at(positions[block.index()]?).successors().get(index)?.block)
        });
        cfg
    }

    #[doc(hidden)]
    pub fn cfg(&self) -> &Cfg {
        self.cfg.get_or_init(|| self.find_cfg(&self.block_positions()).into())
    }

    pub(crate) fn forget_control_flow(&mut self) {
        self.control_flow.take();
        self.cfg.take();
    }

    fn control_flow(&self) -> &ControlFlow {
        self.control_flow.get_or_init(|| {
            let positions = self.block_positions();
            let cfg = self.cfg();
            let (mut starts, mut predecessors) = (vec![0], Vec::new());
            for block in (0..positions.len() as u32).map(Block) {
                if cfg.is_reachable(block) {
                    predecessors.extend(cfg.predecessors(block));
                }
                starts.push(predecessors.len() as u32);
            }
            // A header comes before its loop.
            let mut loop_depths = vec![0; positions.len()];
            for &block in cfg.preorder() {
                let around = cfg.loop_around(block).map_or(0, |header| loop_depths[header.index()]);
                loop_depths[block.index()] = around + u32::from(cfg.loop_of(block) == Some(block));
            }
            ControlFlow { positions, starts, predecessors, loop_depths }
        })
    }

    /// The block of this name, if it can be reached.
    pub fn block(&self, id: Block) -> Option<MachineBlock<'_>> {
        self.control_flow().positions.get(id.index())?.map(|position| self.block_at(position))
    }
}

impl<'a> MachineBlock<'a> {
    /// The blocks that it can follow, each once.
    pub fn predecessors(self) -> &'a [Block] {
        let (flow, index) = (self.function.control_flow(), self.id().index());
        &flow.predecessors[flow.starts[index] as usize..flow.starts[index + 1] as usize]
    }

    /// How many loops it lies in. A loop with several entries counts as if it had only its first.
    pub fn loop_depth(self) -> u32 {
        self.function.control_flow().loop_depths[self.id().index()]
    }
}
