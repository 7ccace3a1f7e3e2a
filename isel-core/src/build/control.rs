//! Blocks, phis and branches.

use super::{Builder, Extra, Value};
use crate::Block;
use crate::dag::{BlockInfo, Edge, Node, NodeId};
use isel_ops::{Cond, Op, Type};
use smallvec::{SmallVec, smallvec};

/// A condition of more compares than this is computed, not branched on piece by piece.
const MAX_SPLIT_TESTS: usize = 8;

/// The weights of the edges where a condition holds and where it does not.
type Weights = (u32, u32);

impl Builder<'_> {
    /// A new, empty block. Blocks are laid out in the order in which they are created.
    pub fn create_block(&mut self) -> Block {
        let block = Block(self.dag.blocks.len() as u32);
        self.dag.blocks.push(BlockInfo {
            nodes: 0..0,
            edges: 0..0,
            origin: block,
            last_phi: NodeId::NONE,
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

    /// Starts to fill `block`. The block before it must have its terminator.
    pub fn switch_to(&mut self, block: Block) {
        if self.current.is_some() {
            self.fail("a block has no terminator");
        }
        let start = self.dag.nodes.len() as u32;
        let info = &mut self.dag.blocks[block.index()];
        info.nodes = start..start;
        if std::mem::replace(&mut info.started, true) {
            self.fail(format!("block {} is filled twice", block.0));
        }
        self.dag.filled.push(block);
        self.dag.sharing.clear();
        self.current = Some(block);
        self.block_start = NodeId(start);
        self.chain = NodeId::NONE;
    }

    /// Says that the current block rarely runs.
    pub fn mark_cold(&mut self) {
        if let Some(block) = self.current {
            self.dag.blocks[block.index()].cold = true;
        }
    }

    /// Says that something holds the address of `block`.
    pub fn mark_address_taken(&mut self, block: Block) {
        self.dag.blocks[block.index()].address_taken = true;
    }

    /// A value that `block` receives from each predecessor, which must [`feed`](Self::feed) it.
    /// It can be created at any time before that.
    pub fn phi(&mut self, block: Block, ty: Type) -> Value {
        let (register, count) = self.register_shape(ty);
        let open = self.current.replace(block);
        let mut registers: SmallVec<[Value; 4]> = SmallVec::new();
        for _ in 0..count {
            let operands = [NodeId::NONE, NodeId::NONE, self.dag.blocks[block.index()].last_phi];
            let node = self.push(Node { operands, ..Node::leaf(Op::PHI, register, 0) });
            self.dag.blocks[block.index()].last_phi = node;
            // Narrow inputs are mostly loads, compares and constants, so this rarely costs.
            if register.is_int() && !ty.is_vector() {
                self.assume_extended(node, ty.bits(), Op::ZEXT);
            }
            registers.push(Value { node, ty: register });
        }
        let phi = self.assemble(ty, &mut registers.into_iter());
        self.current = open;
        phi
    }

    /// Gives `phi` its value on the edges that leave the current block from here on. Call it before
    /// the terminator, and before a [`branch_if`](Self::branch_if) to its block.
    pub fn feed(&mut self, phi: Value, value: Value) {
        if !self.expect(value, phi.ty, "an input of the phi") {
            return;
        }
        let is_split = self.dag.node(phi.node).op == Op::PARTS;
        let inputs = self.registers_of(value, if is_split { Op::ANYEXT } else { Op::ZEXT });
        for (phi, input) in self.parts(phi).into_iter().zip(inputs) {
            if self.dag.node(phi.node).op != Op::PHI {
                return self.fail("only a phi can be fed");
            }
            let mut node = self.draft(Op::PHI_INPUT, Type::VOID, &[input], Extra::default());
            node.operands[2] = self.dag.node(phi.node).operands[0];
            self.dag.nodes[phi.node.index()].operands[0] = self.push(node);
        }
    }

    pub(super) fn label(&mut self, block: Block) -> Value {
        if block == Block::ENTRY {
            self.fail("nothing may branch to the entry block");
        }
        Value { node: self.push(Node::leaf(Op::LABEL, Type::VOID, block.0 as u64)), ty: Type::VOID }
    }

    /// Ends the current block with these edges, merging those that go to the same block.
    pub(super) fn end_block(&mut self, edges: &mut [Edge], weighted: bool) {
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

    /// Ends the block with a jump.
    pub fn jump(&mut self, to: Block) {
        let label = self.label(to);
        self.effect(Op::BR, &[label]);
        self.end_block(&mut [Edge { to, weight: 1 }], false);
    }

    /// Ends the block with a branch on an `i1`. `weights` says how often each way is taken;
    /// without it, loops and compares give a guess.
    pub fn branch(
        &mut self,
        condition: Value,
        then: Block,
        otherwise: Block,
        weights: Option<(u32, u32)>,
    ) {
        if !self.expect(condition, Type::I1, "a condition") {
            return;
        } else if self.legality.as_read {
            return self.branch_once(condition, then, otherwise, (1, 1), false);
        }
        let first_node = self.current.map_or(0, |block| {
            self.dag.blocks[self.dag.blocks[block.index()].origin.index()].nodes.start
        });
        let mut budget = if self.target.tables.device.is_structured { 0 } else { MAX_SPLIT_TESTS };
        let mut pending: SmallVec<[_; 4]> =
            smallvec![(None, self.truth(condition).node, then, otherwise, weights)];
        while let Some((part, condition, then, otherwise, weights)) = pending.pop() {
            if let Some(part) = part {
                self.switch_to(part);
            }
            let node = *self.dag.node(condition);
            let [left, right, _] = node.operands;
            if let Some(inverse) = self.negated(condition).filter(|_| budget > 0) {
                budget -= 1;
                pending.push((None, inverse, otherwise, then, weights.map(|(a, b)| (b, a))));
            } else if matches!(node.op, Op::AND | Op::OR)
                && budget > 0
                && condition.0 >= first_node
                && [left, right]
                    .iter()
                    .all(|&test| self.is_boolean(test) && self.constant(test).is_none())
            {
                // Each half is taken to decide half of the cases that one half can decide.
                budget -= 1;
                let second = self.create_part();
                let weights = weights.map(|(a, b)| (a.div_ceil(4), b.div_ceil(4)));
                if node.op == Op::AND {
                    pending.push((
                        Some(second),
                        right,
                        then,
                        otherwise,
                        weights.map(|(a, b)| (2 * a, b)),
                    ));
                    pending.push((
                        None,
                        left,
                        second,
                        otherwise,
                        weights.map(|(a, b)| ((2 * a).saturating_add(b), b)),
                    ));
                } else {
                    pending.push((
                        Some(second),
                        right,
                        then,
                        otherwise,
                        weights.map(|(a, b)| (a, 2 * b)),
                    ));
                    pending.push((
                        None,
                        left,
                        then,
                        second,
                        weights.map(|(a, b)| (a, a.saturating_add(2 * b))),
                    ));
                }
            } else {
                let guess = weights.unwrap_or_else(|| self.guess_weights(condition));
                self.branch_once(self.value(condition), then, otherwise, guess, weights.is_some());
            }
        }
    }

    /// Branches to `then` if the `i1` holds, and otherwise goes on in the current block.
    pub fn branch_if(&mut self, condition: Value, then: Block) {
        let rest = self.create_part();
        self.branch(condition, then, rest, None);
        self.switch_to(rest);
    }

    /// Ends the block with a single conditional branch on a value of the truth type.
    pub(super) fn branch_once(
        &mut self,
        condition: Value,
        then: Block,
        otherwise: Block,
        weights: Weights,
        given: bool,
    ) {
        match self.constant(condition.node) {
            Some(known) => self.jump(if known == 0 { otherwise } else { then }),
            None if then == otherwise => self.jump(then),
            None => {
                let (taken, not_taken) = (self.label(then), self.label(otherwise));
                self.effect(Op::BRCOND, &[condition, taken]);
                self.effect(Op::BR, &[not_taken]);
                let mut edges = [
                    Edge { to: then, weight: weights.0 },
                    Edge { to: otherwise, weight: weights.1 },
                ];
                self.end_block(&mut edges, given);
            }
        }
    }

    /// Values are seldom equal, null or negative, and floats are seldom NaN.
    fn guess_weights(&self, condition: NodeId) -> Weights {
        const SELDOM: Weights = (12, 20);
        const MOSTLY: Weights = (20, 12);
        let node = self.dag.node(condition);
        if !matches!(node.op, Op::ICMP | Op::FCMP) {
            return (16, 16);
        }
        let [left, right] = [0, 1].map(|index| self.dag.node(node.operands[index]));
        let right = (right.op == Op::CONST).then(|| right.constant().signed());
        let is_bit_test = left.op == Op::AND
            && self.constant(left.operands[1]).is_some_and(|c| c.is_power_of_two());
        let is_special =
            matches!(right, Some(0 | -1)) || (right.is_none() && left.ty == self.legality.pointer);
        match node.cond() {
            Cond::Eq if is_special && !is_bit_test => SELDOM,
            Cond::Ne if is_special && !is_bit_test => MOSTLY,
            Cond::Slt if matches!(right, Some(0 | 1)) => SELDOM,
            Cond::Sgt if matches!(right, Some(0 | -1)) => MOSTLY,
            Cond::FOeq | Cond::FUeq => SELDOM,
            Cond::FOne | Cond::FUne => MOSTLY,
            Cond::FUno => (1, 1 << 20),
            Cond::FOrd => (1 << 20, 1),
            _ => (16, 16),
        }
    }

    /// Ends the block with a jump to `address`, which is that of one of `targets`.
    pub fn jump_indirect(&mut self, address: Value, targets: &[Block]) {
        self.expect(address, self.legality.pointer, "an address");
        if targets.contains(&Block::ENTRY) {
            self.fail("nothing may branch to the entry block");
        }
        self.effect(Op::BR_INDIRECT, &[address]);
        let mut edges: Vec<Edge> = targets.iter().map(|&to| Edge { to, weight: 1 }).collect();
        self.end_block(&mut edges, false);
    }

    /// Ends a block whose end is never reached.
    pub fn unreachable(&mut self) {
        if self.trap_is_terminator() {
            self.effect(Op::TRAP, &[]);
        }
        self.mark_cold();
        self.end_block(&mut [], false);
    }

    /// Ends the program abnormally. It does not end the block.
    pub fn trap(&mut self) {
        self.effect(Op::TRAP, &[]);
        if self.trap_is_terminator() {
            let rest = self.create_part();
            self.jump(rest);
            self.switch_to(rest);
        }
    }

    /// Then only a branch may follow it in its machine block.
    fn trap_is_terminator(&self) -> bool {
        self.target.tables.runtime.traps_unreachable && !self.legality.as_read
    }

    /// Stops for a debugger.
    pub fn debug_trap(&mut self) {
        self.effect(Op::DEBUG_TRAP, &[]);
    }

    /// Builds a loop within the current block. `body` maps the state to the next state, and to an
    /// `i1` that says whether to go round again. The result is the last such state.
    pub(crate) fn repeat(
        &mut self,
        initial: &[Value],
        body: impl FnOnce(&mut Self, &[Value]) -> (Vec<Value>, Value),
    ) -> Vec<Value> {
        // The loop's own branches and masks are the core's, not those of an expansion around it.
        let declared = self.expanding.take();
        let (head, done) = (self.create_part(), self.create_part());
        let state: Vec<Value> = initial.iter().map(|value| self.phi(head, value.ty)).collect();
        state.iter().zip(initial).for_each(|(&phi, &value)| self.feed(phi, value));
        self.jump(head);
        self.switch_to(head);
        self.expanding = declared;
        let (next, again) = body(self, &state);
        self.expanding = None;
        let again = self.truth(again);
        state.iter().zip(&next).for_each(|(&phi, &value)| self.feed(phi, value));
        self.branch_once(again, head, done, (1, 1), false);
        self.switch_to(done);
        self.expanding = declared;
        next
    }
}
