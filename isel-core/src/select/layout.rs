//! Emits a function block by block, and gives it its phis, edges and order of blocks.

use super::{Selector, finished};
use crate::builder::Compiled;
use crate::cfg::{Block, Cfg, reset};
use crate::error::{Error, ErrorKind};
use crate::graph::{ANYWHERE, Dag, NodeId};
use crate::machine::cleanup::LanePass;
use crate::machine::{
    BlockData, MachineFunction, NO_RULE, Operand, Successor, VirtualRegister, cleanup,
};
use crate::rules::{Emitter, MAX_PARTS};
use crate::target::Opcode;

/// An edge out of a loop is taken once in this many times.
const LOOP_TRIPS: u64 = 32;
/// An edge into a cold block is taken once in this many times.
const COLD_ODDS: u64 = 2048;

#[derive(Default)]
pub(super) struct Scratch {
    /// Each phi, its block and its instruction.
    phis: Vec<(NodeId, Block, usize)>,
    /// The inputs of one phi, the latest first.
    inputs: Vec<NodeId>,
    cold: Vec<bool>,
}

impl Selector {
    /// The last phase of [`Selector::select`], for benchmarks.
    #[doc(hidden)]
    pub fn emit(&mut self, dag: &Dag) -> Result<&MachineFunction, Error> {
        self.emit_with(dag, &LanePass::SCHEDULE)
    }

    /// The same, with only these passes of the clean-up, for tests.
    #[doc(hidden)]
    pub fn emit_with(&mut self, dag: &Dag, passes: &[LanePass]) -> Result<&MachineFunction, Error> {
        let subtarget = finished(dag)?;
        let function = self.function.get_or_insert_with(|| MachineFunction::new(subtarget.target));
        function.restart(subtarget, &dag.frame);
        let mut emitter = Emitter {
            dag,
            subtarget,
            rules: &Compiled::of(subtarget.target).tables.rules,
            usage: &mut self.usage,
            captures: &self.captures,
            function,
            block: Block::ENTRY,
            block_start: 0,
            root: NodeId(0),
            rule: NO_RULE,
            last_result: Operand::NoRegister,
            parts: [Operand::NoRegister; MAX_PARTS],
            location: 0,
            passed: Vec::new(),
            returned: Operand::NoRegister,
            builds_tuples: false,
        };
        let scratch = &mut self.scratch;
        scratch.phis.clear();
        scratch.find_cold_blocks(dag, &self.cfg);
        for &block in dag.filled.iter().filter(|&&block| self.cfg.is_reachable(block)) {
            let instructions = emitter.emit_block(block, &mut scratch.phis);
            let successors =
                scratch.weigh_edges(dag, &self.cfg, block, &mut emitter.function.successors);
            let address_taken = dag.blocks[block.index()].address_taken;
            emitter.function.blocks.push(BlockData {
                id: block,
                instructions,
                successors,
                address_taken,
            });
        }
        emitter.complete_phis(scratch, &self.cfg)?;
        if emitter.builds_tuples {
            cleanup::run(function, passes);
        }
        // The sort is stable, so the parts of a block follow it in the order of their filling.
        function.blocks.sort_by_key(|block| dag.blocks[block.id.index()].origin);
        function.drop_unused_jump_tables(|block| self.cfg.is_reachable(block));
        function.cfg = self.cfg.clone().into();
        Ok(function)
    }
}

impl Emitter<'_> {
    fn emit_block(
        &mut self,
        block: Block,
        phis: &mut Vec<(NodeId, Block, usize)>,
    ) -> std::ops::Range<u32> {
        let (dag, start) = (self.dag, self.function.instructions.len());
        let info = &dag.blocks[block.index()];
        (self.block, self.block_start) = (block, start);
        for phi in dag.linked(info.last_phi) {
            if self.usage[phi.index()].uses > 0 {
                self.usage[phi.index()].register = self.new_register(self.home(phi)).0;
                phis.push((phi, block, self.function.instructions.len()));
                self.location = dag.facts[phi.index()].location;
                self.generic(Opcode::PHI, &[]);
            }
        }
        for id in info.nodes.clone() {
            if self.usage[id as usize].needed && dag.facts[id as usize].block != ANYWHERE {
                self.location = dag.facts[id as usize].location;
                self.emit_node(NodeId(id));
                self.usage[id as usize].emitted = self.function.instructions.len() as u32;
            }
        }
        start as u32..self.function.instructions.len() as u32
    }

    fn complete_phis(&mut self, scratch: &mut Scratch, cfg: &Cfg) -> Result<(), Error> {
        let dag = self.dag;
        for &(phi, block, instruction) in &scratch.phis {
            // What a user feeds holds for all later parts of the block, until it is fed again.
            let is_users = dag.blocks[block.index()].origin == block;
            let source =
                |from: Block| if is_users { dag.blocks[from.index()].origin } else { from }.index();
            scratch.inputs.clear();
            scratch.inputs.extend(dag.phi_inputs(phi).filter(|own| self.usage[own.index()].needed));
            let operands = &mut self.function.operands;
            let start = operands.len() as u32;
            operands.push(Operand::Def(VirtualRegister(self.usage[phi.index()].register)));
            for from in cfg.predecessors(block) {
                let end = NodeId(dag.blocks[from.index()].nodes.end);
                let latest = scratch.inputs.get(scratch.inputs.partition_point(|&own| own >= end));
                let is_own = |own: &&NodeId| source(dag.facts[own.index()].block) == source(from);
                let Some(input) = latest.filter(is_own) else {
                    return Err(Error::at(
                        ErrorKind::Misuse,
                        dag.facts[phi.index()].location,
                        "a phi has no value for one of its block's predecessors",
                    ));
                };
                let register = VirtualRegister(self.usage[input.index()].register);
                operands.extend([Operand::Use(register), Operand::Block(from)]);
            }
            if block == Block::ENTRY {
                return Err(Error::at(
                    ErrorKind::Misuse,
                    dag.facts[phi.index()].location,
                    "the entry block cannot have a phi",
                ));
            }
            self.function.instructions[instruction].operands = start..operands.len() as u32;
        }
        Ok(())
    }
}

impl Scratch {
    /// A block is cold if it is marked so, or leads only to cold blocks.
    fn find_cold_blocks(&mut self, dag: &Dag, cfg: &Cfg) {
        reset(&mut self.cold, dag.blocks.len(), false);
        for &block in cfg.preorder().iter().rev() {
            let edges = dag.successors(block);
            self.cold[block.index()] = dag.blocks[block.index()].cold
                || (!edges.is_empty() && edges.iter().all(|edge| self.cold[edge.to.index()]));
        }
    }

    fn weigh_edges(
        &self,
        dag: &Dag,
        cfg: &Cfg,
        block: Block,
        successors: &mut Vec<Successor>,
    ) -> std::ops::Range<u32> {
        let (edges, start) = (dag.successors(block), successors.len() as u32);
        if let [only] = edges {
            successors.push(Successor { block: only.to, probability: Successor::CERTAIN });
            return start..start + 1;
        }
        let rarity = |to: Block| match () {
            _ if dag.blocks[block.index()].weighted => 1,
            _ if self.cold[to.index()] => COLD_ODDS,
            _ if cfg.leaves_loop(block, to) => LOOP_TRIPS,
            _ => 1,
        };
        // What loops and cold blocks say outweighs a guess from the compare.
        let overruled = matches!(edges, [a, b] if rarity(a.to) != rarity(b.to));
        let weight = |edge: &crate::graph::Edge| if overruled { 1 } else { edge.weight.max(1) as u64 } * COLD_ODDS / rarity(edge.to);
        let total: f64 = edges.iter().map(|edge| weight(edge) as f64).sum();
        let mut left = Successor::CERTAIN;
        for (index, edge) in edges.iter().enumerate() {
            let share = (weight(edge) as f64 / total * Successor::CERTAIN as f64) as u32;
            let probability = if index + 1 == edges.len() { left } else { share.min(left) };
            left -= probability;
            successors.push(Successor { block: edge.to, probability });
        }
        start..successors.len() as u32
    }
}
