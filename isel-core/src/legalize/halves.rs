//! Where the widest integer is a pair of registers, work on it whose one half is constant or
//! follows from the other is done in one register.

use super::{Above, Legalizer};
use crate::graph::{Node, NodeId};
use crate::target::Subtarget;
use isel_ops::{Const, Flags, Op, Type};

/// An integer type whose registers are pairs of those of another.
#[derive(Clone, Copy)]
pub(crate) struct Halves {
    pub whole: Type,
    pub half: Type,
}

impl Halves {
    pub fn of(subtarget: Subtarget, whole: Type) -> Option<Halves> {
        let (target, pair) = (subtarget.target, subtarget.home(whole)?);
        if target.class_info(pair.uniform).lanes < 2 {
            return None;
        }
        let (half, bits) = (Type::int(whole.bits() / 2)?, whole.bits() / 2);
        let single = subtarget.home(half)?;
        let has_part = |whole, own, start| {
            let part = target.part_among(target.class_parts(whole), &(start..start + bits));
            part.is_some_and(|part| target.common_subclass(part.1, own).is_some())
        };
        let banks = [(pair.uniform, single.uniform), (pair.divergent, single.divergent)];
        let is_pair = |&(whole, own): &_| has_part(whole, own, 0) && has_part(whole, own, bits);
        banks.iter().all(is_pair).then_some(Halves { whole, half })
    }
}

struct Pairs<'b, 'dag, A> {
    builder: &'b mut Legalizer<'dag, A>,
    whole: Type,
    half: Type,
    bits: u32,
}

impl<A: Above> Legalizer<'_, A> {
    /// A cheaper node to stand for one that takes or gives a pair.
    #[inline(never)]
    pub(crate) fn narrow_by_halves(&mut self, node: &Node, halves: Halves) -> Option<NodeId> {
        let Halves { whole, half } = halves;
        let last = self.graph.dag.node(*node.operands.get(..node.count as usize)?.last()?);
        if last.ty != whole || !node.ty.is_int() {
            return None;
        }
        // An expansion may widen an operation on purpose, and must not get it back.
        let is_expanding = !self.graph.dag.expansions.is_empty();
        let mut pairs = Pairs { builder: self, whole, half, bits: half.bits() };
        let [a, b, _] = node.operands;
        match node.op {
            Op::TRUNC => pairs.truncation(a, node.ty),
            Op::AND | Op::OR | Op::XOR => pairs.bitwise(node.op, a, b),
            Op::SHL | Op::SRL | Op::SRA => pairs.shift(node.op, a, b),
            _ if is_expanding => None,
            Op::ICMP => pairs.compare(node),
            _ => pairs.arithmetic(node),
        }
    }
}

impl<A: Above> Pairs<'_, '_, A> {
    fn narrow<const N: usize>(&mut self, op: Op, operands: [NodeId; N]) -> NodeId {
        self.builder.rebuild(op, self.half, operands)
    }

    fn number(&mut self, value: i64) -> NodeId {
        self.builder.constant_node(self.half, value)
    }

    fn low(&mut self, x: NodeId) -> NodeId {
        match self.constant_half(x, 0) {
            Some(constant) => self.number(constant.signed()),
            None if self.builder.graph.dag.node(x).ty == self.half => x,
            None => self.narrow(Op::TRUNC, [x]),
        }
    }

    fn high(&mut self, x: NodeId) -> NodeId {
        let node = *self.builder.graph.dag.node(x);
        match self.constant_half(x, 1) {
            Some(constant) => self.number(constant.signed()),
            None if node.op == Op::BUILD_PAIR => node.operands[1],
            None if node.op == Op::SEXT => {
                let operands = [self.low(x), self.number(self.bits as i64 - 1)];
                self.narrow(Op::SRA, operands)
            }
            None => self.narrow(Op::HIGH_HALF, [x]),
        }
    }

    fn constant_half(&self, x: NodeId, index: usize) -> Option<Const> {
        let half = |all: Const| Const::new(all.signed() >> (index as u32 * self.bits), self.bits);
        match self.builder.graph.dag.node(x) {
            _ if half(self.builder.graph.zeros(x)) == -1 => Some(Const::new(0, self.bits)),
            node if node.op == Op::BUILD_PAIR => self.builder.graph.constant(node.operands[index]),
            _ => self.builder.graph.constant(x).map(half),
        }
    }

    /// How many bits a value has, read without a sign.
    fn width(&self, x: NodeId) -> u32 {
        self.whole.bits() - (!self.builder.graph.zeros(x)).leading_zeros()
    }

    fn has_zero_low(&self, x: NodeId) -> bool {
        self.constant_half(x, 0).is_some_and(|low| low == 0)
    }

    fn pair(&mut self, low: NodeId, high: NodeId) -> NodeId {
        match (self.builder.graph.constant(low), self.builder.graph.constant(high)) {
            (Some(low), Some(high)) => self
                .builder
                .constant_node(self.whole, high.signed() << self.bits | low.unsigned() as i64),
            // Patterns look for `zext`. Within an expansion, it may be the very thing to replace.
            (_, Some(high)) if high == 0 && self.builder.graph.dag.expansions.is_empty() => {
                self.builder.rebuild(Op::ZEXT, self.whole, [low])
            }
            _ => self.builder.rebuild(Op::BUILD_PAIR, self.whole, [low, high]),
        }
    }

    fn zero_extended(&mut self, low: NodeId) -> NodeId {
        let zero = self.number(0);
        self.pair(low, zero)
    }

    fn raised(&mut self, high: NodeId) -> NodeId {
        let zero = self.number(0);
        self.pair(zero, high)
    }

    fn on_lows<const N: usize>(&mut self, op: Op, operands: [NodeId; N]) -> NodeId {
        let lows = operands.map(|operand| self.low(operand));
        self.narrow(op, lows)
    }

    fn on_highs(&mut self, op: Op, operands: [NodeId; 2]) -> NodeId {
        let highs = operands.map(|operand| self.high(operand));
        self.narrow(op, highs)
    }

    fn truncation(&mut self, x: NodeId, to: Type) -> Option<NodeId> {
        let pair = *self.builder.graph.dag.node(x);
        let low = (pair.op == Op::BUILD_PAIR).then_some(pair.operands[0])?;
        Some(if to == self.half { low } else { self.builder.rebuild(Op::TRUNC, to, [low]) })
    }

    fn bitwise(&mut self, op: Op, a: NodeId, b: NodeId) -> Option<NodeId> {
        let halves =
            [(a, 0), (a, 1), (b, 0), (b, 1)].map(|(x, index)| self.constant_half(x, index));
        halves.into_iter().flatten().find(|&half| half == 0 || (half == -1 && op != Op::XOR))?;
        let (low, high) = (self.on_lows(op, [a, b]), self.on_highs(op, [a, b]));
        Some(self.pair(low, high))
    }

    fn shift(&mut self, op: Op, x: NodeId, amount: NodeId) -> Option<NodeId> {
        let most = (!self.builder.graph.zeros(amount)).unsigned();
        let growth = if op == Op::SHL { most } else { 0 };
        if most < self.bits as u64 && self.width(x) as u64 + growth <= self.bits as u64 {
            let low = self.on_lows(if op == Op::SHL { op } else { Op::SRL }, [x, amount]);
            return Some(self.zero_extended(low));
        }
        let rest = self.builder.graph.constant(amount)?.unsigned().checked_sub(self.bits as u64)?;
        let source = if op == Op::SHL { self.low(x) } else { self.high(x) };
        let rest = self.number(rest as i64);
        let shifted = self.narrow(op, [source, rest]);
        Some(match op {
            Op::SHL => self.raised(shifted),
            Op::SRL => self.zero_extended(shifted),
            _ => {
                let all = self.number(self.bits as i64 - 1);
                let sign = self.narrow(Op::SRA, [source, all]);
                self.pair(shifted, sign)
            }
        })
    }

    fn compare(&mut self, node: &Node) -> Option<NodeId> {
        let (both, mut cond) = ([node.operands[0], node.operands[1]], node.cond());
        let [a, b] = if both.iter().all(|&x| self.builder.graph.signs(x) > self.bits) {
            both.map(|x| self.low(x))
        } else if both.iter().all(|&x| self.width(x) <= self.bits) {
            cond = cond.unsigned();
            both.map(|x| self.low(x))
        } else if both.iter().all(|&x| self.has_zero_low(x)) {
            both.map(|x| self.high(x))
        } else {
            return None;
        };
        let (operands, code) = ([a, b, NodeId(0)], cond as u8);
        Some(self.builder.make(Node { operands, code, flags: Flags::NONE, ..*node }))
    }

    fn arithmetic(&mut self, node: &Node) -> Option<NodeId> {
        let (op, [a, b, c]) = (node.op, node.operands);
        let fits = |width: u32| width <= self.bits;
        let spare_signs = || {
            self.builder.graph.signs(a).min(self.builder.graph.signs(b)).saturating_sub(self.bits)
        };
        let widest = || self.width(a).max(self.width(b));
        let low = match op {
            Op::ADD if fits(widest() + 1) => self.on_lows(op, [a, b]),
            Op::MUL if fits(self.width(a) + self.width(b)) => self.on_lows(op, [a, b]),
            Op::UDIV | Op::SDIV if fits(widest()) => self.on_lows(Op::UDIV, [a, b]),
            Op::UREM | Op::SREM if fits(widest()) => self.on_lows(Op::UREM, [a, b]),
            Op::UMIN | Op::UMAX if fits(widest()) => self.on_lows(op, [a, b]),
            Op::CTPOP if fits(self.width(a)) => self.on_lows(op, [a]),
            Op::SELECT if fits(self.width(b).max(self.width(c))) => {
                let operands = [a, self.low(b), self.low(c)];
                self.narrow(op, operands)
            }
            // One more sign bit rules out the quotient that overflows.
            Op::SDIV | Op::SREM if spare_signs() > 1 => return Some(self.with_sign(op, a, b)),
            Op::SMIN | Op::SMAX if spare_signs() > 0 => return Some(self.with_sign(op, a, b)),
            Op::ADD | Op::SUB | Op::MUL if self.has_zero_low(b) => {
                return Some(self.on_top(op, a, b));
            }
            Op::ADD | Op::MUL if self.has_zero_low(a) => return Some(self.on_top(op, b, a)),
            _ => return None,
        };
        Some(self.zero_extended(low))
    }

    fn with_sign(&mut self, op: Op, a: NodeId, b: NodeId) -> NodeId {
        let low = self.on_lows(op, [a, b]);
        self.builder.rebuild(Op::SEXT, self.whole, [low])
    }

    /// The low half of `raised` is zero, so nothing carries into the high one.
    fn on_top(&mut self, op: Op, x: NodeId, raised: NodeId) -> NodeId {
        let low = self.low(x);
        if op == Op::MUL {
            let factor = self.high(raised);
            let product = self.narrow(op, [low, factor]);
            return self.raised(product);
        }
        let high = self.on_highs(op, [x, raised]);
        self.pair(low, high)
    }
}
