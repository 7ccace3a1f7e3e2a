//! Blocks, phis and branches.

use super::{Above, Legalizer, Words};
use crate::cfg::Block;
use crate::graph::{Edge, Node, NodeId, Value};
use isel_ops::{Cond, Op, Type};
use smallvec::{SmallVec, smallvec};

/// A condition of more compares than this is computed, not branched on piece by piece.
const MAX_SPLIT_TESTS: usize = 8;

/// The weights of the edges where a condition holds and where it does not.
type Weights = (u32, u32);

impl<A: Above> Legalizer<'_, A> {
    pub fn phi(&mut self, block: Block, ty: Type) -> Value {
        if !self.graph.owns(block) {
            return self.graph.fail_with(ty, "");
        }
        let registers = self.phi_registers(block, ty, 0);
        for own in &registers {
            let last = &mut self.graph.dag.blocks[block.index()].last_phi;
            self.graph.dag.nodes[own.node.index()].operands[2] = std::mem::replace(last, own.node);
        }
        self.join(ty, &registers)
    }

    /// A phi for each register of a type. They are not yet in their block's list.
    #[inline]
    pub(super) fn phi_registers(&mut self, block: Block, ty: Type, payload: u64) -> Words {
        let (register, count) = self.register_shape(ty);
        let open = self.graph.current.replace(block);
        let mut registers = Words::new();
        for _ in 0..count {
            let phi =
                Node { operands: [NodeId::NONE; 3], ..Node::leaf(Op::PHI, register, payload) };
            let node = self.graph.push(phi);
            // Narrow inputs are mostly loads, compares and constants, so this rarely costs.
            if register.is_int() && !ty.is_vector() {
                self.graph.assume_extended(node, ty.bits(), Op::ZEXT);
            }
            registers.push(Value { node, ty: register });
        }
        self.graph.current = open;
        registers
    }

    /// The registers of a value, as phis take them.
    #[inline]
    pub(super) fn phi_inputs(&mut self, value: Value) -> Words {
        let is_split = self.register_shape(value.ty).1 > 1;
        self.registers_of(value, if is_split { Op::ANYEXT } else { Op::ZEXT })
    }

    pub fn feed(&mut self, phi: Value, value: Value) {
        if !self.graph.expect(value, phi.ty, "an input of the phi") {
            return;
        }
        if self.legality.is_plain(phi.ty) {
            return self.feed_register(phi.node, value);
        }
        let inputs = self.phi_inputs(value);
        for (phi, input) in self.parts(phi).into_iter().zip(inputs) {
            self.feed_register(phi.node, input);
        }
    }

    #[inline]
    fn feed_register(&mut self, phi: NodeId, input: Value) {
        if self.graph.dag.node(phi).op != Op::PHI || self.graph.dag.node(phi).is_placeholder() {
            return self.graph.fail("only a phi can be fed");
        }
        let operands = [input.node, NodeId(0), self.graph.dag.node(phi).operands[0]];
        let node = Node { count: 1, operands, ..Node::leaf(Op::PHI_INPUT, Type::VOID, 0) };
        self.graph.dag.nodes[phi.index()].operands[0] = self.graph.push(node);
    }

    pub fn jump(&mut self, to: Block) {
        let label = self.graph.label(to);
        self.effect(Op::BR, &[label]);
        self.graph.end_block(&mut [Edge { to, weight: 1 }], false);
    }

    pub fn branch(
        &mut self,
        condition: Value,
        then: Block,
        otherwise: Block,
        weights: Option<(u32, u32)>,
    ) {
        if !self.graph.expect(condition, Type::I1, "a condition") {
            return;
        } else if self.graph.as_read {
            return self.branch_once(condition, then, otherwise, (1, 1), false);
        }
        let first_node = self.graph.current.map_or(0, |block| {
            self.graph.dag.blocks[self.graph.dag.blocks[block.index()].origin.index()].nodes.start
        });
        let mut budget =
            if self.target().tables.device.is_structured { 0 } else { MAX_SPLIT_TESTS };
        let mut pending: SmallVec<[_; 4]> =
            smallvec![(None, self.truth(condition).node, then, otherwise, weights)];
        while let Some((part, condition, then, otherwise, weights)) = pending.pop() {
            if let Some(part) = part {
                self.graph.switch_to(part);
            }
            let node = *self.graph.dag.node(condition);
            let [left, right, _] = node.operands;
            if let Some(inverse) = self.negated(condition).filter(|_| budget > 0) {
                budget -= 1;
                pending.push((None, inverse, otherwise, then, weights.map(|(a, b)| (b, a))));
            } else if matches!(node.op, Op::AND | Op::OR)
                && budget > 0
                && condition.0 >= first_node
                && [left, right]
                    .iter()
                    .all(|&test| self.graph.is_boolean(test) && self.graph.constant(test).is_none())
            {
                // Each half is taken to decide half of the cases that one half can decide.
                budget -= 1;
                let second = self.graph.create_part();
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
                self.branch_once(
                    self.graph.value(condition),
                    then,
                    otherwise,
                    guess,
                    weights.is_some(),
                );
            }
        }
    }

    pub fn branch_if(&mut self, condition: Value, then: Block) {
        let rest = self.graph.create_part();
        self.branch(condition, then, rest, None);
        self.graph.switch_to(rest);
    }

    /// Ends the block with a single conditional branch on a value of the truth type.
    pub(crate) fn branch_once(
        &mut self,
        condition: Value,
        then: Block,
        otherwise: Block,
        weights: Weights,
        given: bool,
    ) {
        match self.graph.constant(condition.node) {
            Some(known) => self.jump(if known == 0 { otherwise } else { then }),
            None if then == otherwise => self.jump(then),
            None => {
                let (taken, not_taken) = (self.graph.label(then), self.graph.label(otherwise));
                self.effect(Op::BRCOND, &[condition, taken]);
                self.effect(Op::BR, &[not_taken]);
                let mut edges = [
                    Edge { to: then, weight: weights.0 },
                    Edge { to: otherwise, weight: weights.1 },
                ];
                self.graph.end_block(&mut edges, given);
            }
        }
    }

    /// Values are seldom equal, null or negative, and floats are seldom NaN.
    fn guess_weights(&self, condition: NodeId) -> Weights {
        const SELDOM: Weights = (12, 20);
        const MOSTLY: Weights = (20, 12);
        let node = self.graph.dag.node(condition);
        if !matches!(node.op, Op::ICMP | Op::FCMP) {
            return (16, 16);
        }
        let [left, right] = [0, 1].map(|index| self.graph.dag.node(node.operands[index]));
        let right = (right.op == Op::CONST).then(|| right.constant().signed());
        let is_bit_test = left.op == Op::AND
            && self.graph.constant(left.operands[1]).is_some_and(|c| c.is_power_of_two());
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

    pub fn jump_indirect(&mut self, address: Value, targets: &[Block]) {
        self.graph.expect(address, self.legality.pointer, "an address");
        if targets.contains(&Block::ENTRY) {
            self.graph.fail("nothing may branch to the entry block");
        }
        self.effect(Op::BR_INDIRECT, &[address]);
        let mut edges: Vec<Edge> = targets.iter().map(|&to| Edge { to, weight: 1 }).collect();
        self.graph.end_block(&mut edges, false);
    }

    pub fn unreachable(&mut self) {
        if self.trap_is_terminator() {
            self.effect(Op::TRAP, &[]);
        }
        self.graph.mark_cold();
        self.graph.end_block(&mut [], false);
    }

    pub fn trap(&mut self) {
        self.effect(Op::TRAP, &[]);
        if self.trap_is_terminator() {
            let rest = self.graph.create_part();
            self.jump(rest);
            self.graph.switch_to(rest);
        }
    }

    /// Then only a branch may follow it in its machine block.
    fn trap_is_terminator(&self) -> bool {
        self.target().tables.runtime.traps_unreachable && !self.graph.as_read
    }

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
        let (head, done) = (self.graph.create_part(), self.graph.create_part());
        let state: Vec<Value> = initial.iter().map(|value| self.phi(head, value.ty)).collect();
        state.iter().zip(initial).for_each(|(&phi, &value)| self.feed(phi, value));
        self.jump(head);
        self.graph.switch_to(head);
        self.expanding = declared;
        let (next, again) = body(self, &state);
        self.expanding = None;
        let again = self.truth(again);
        state.iter().zip(&next).for_each(|(&phi, &value)| self.feed(phi, value));
        self.branch_once(again, head, done, (1, 1), false);
        self.graph.switch_to(done);
        self.expanding = declared;
        next
    }
}
