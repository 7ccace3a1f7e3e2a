//! Bits that are known when a node is made.
//!
//! Nothing here trusts `nsw` and its kin, or that a shift is within range: poison that is frozen or
//! not chosen must still agree with its facts.

use super::{GraphBuilder, Node, NodeId};
use isel_ops::signature::Slot;
use isel_ops::{Const, Op};

impl GraphBuilder<'_> {
    /// The bits of a node that are zero, as a constant of its width.
    #[inline]
    pub(crate) fn zeros(&self, id: NodeId) -> Const {
        Const::new(self.dag.facts[id.index()].zeros as i64, self.dag.node(id).ty.bits())
    }

    #[inline]
    pub(crate) fn signs(&self, id: NodeId) -> u32 {
        self.dag.facts[id.index()].signs as u32
    }

    /// Whether a node is certainly 0 or 1.
    #[inline]
    pub(crate) fn is_boolean(&self, id: NodeId) -> bool {
        self.dag.node(id).ty.is_int() && (!self.zeros(id)).fits_unsigned(1)
    }

    /// Records that a node holds a value of `bits` bits, extended by `ZEXT` or `SEXT`.
    pub(crate) fn assume_extended(&mut self, id: NodeId, bits: u32, extension: Op) {
        let width = self.dag.node(id).ty.bits();
        let facts = &mut self.dag.facts[id.index()];
        if bits < width && extension == Op::ZEXT {
            (facts.zeros, facts.signs) =
                ((Const::new(-1, width) << bits as i64).unsigned(), (width - bits) as u8);
        } else if bits < width && extension == Op::SEXT {
            facts.signs = (width - bits + 1) as u8;
        }
    }

    /// The mask of known zeros and the number of sign bits of a new node.
    #[inline]
    pub(crate) fn known_bits(&self, node: &Node) -> (u64, u8) {
        if !node.ty.is_int() || self.as_read {
            return (0, 1);
        }
        // A third of all nodes are constants.
        if node.op == Op::CONST {
            let value = node.constant();
            return (
                (!value).unsigned(),
                value.leading_zeros().max((!value).leading_zeros()) as u8,
            );
        }
        self.known_bits_of_operation(node)
    }

    fn known_bits_of_operation(&self, node: &Node) -> (u64, u8) {
        let width = node.ty.bits().clamp(1, 64);
        let ones = Const::new(-1, width);
        let high = |count: u32| !(ones >> count as i64);
        let low = |count: u32| !(ones << count as i64);
        let [a, b, c] = node.operands;
        let zeros = |id: NodeId| ones & self.dag.facts[id.index()].zeros as i64;
        let leading = |id| (!zeros(id)).leading_zeros();
        let trailing = |id| (!zeros(id)).trailing_zeros();
        let signs = |id| self.signs(id);
        let amount = || self.constant(b).map(|amount| amount.unsigned() as u32);
        let added = || width - self.dag.node(a).ty.bits();

        let (zeros, signs) = match node.op {
            Op::ADD => (
                high(leading(a).min(leading(b)).saturating_sub(1))
                    | low(trailing(a).min(trailing(b))),
                signs(a).min(signs(b)) - 1,
            ),
            Op::SUB if self.constant(a).is_some_and(|a| a == 0) && self.is_boolean(b) => {
                (low(0), width)
            }
            Op::SUB => (low(trailing(a).min(trailing(b))), signs(a).min(signs(b)) - 1),
            Op::MUL => (
                high((leading(a) + leading(b)).saturating_sub(width))
                    | low(trailing(a) + trailing(b)),
                1,
            ),
            Op::AND => (zeros(a) | zeros(b), signs(a).min(signs(b))),
            Op::OR | Op::XOR | Op::SMIN | Op::SMAX | Op::UMIN | Op::UMAX => {
                (zeros(a) & zeros(b), signs(a).min(signs(b)))
            }
            Op::SELECT => (zeros(b) & zeros(c), signs(b).min(signs(c))),
            // Beyond the width, some machines shift the other way.
            Op::SHL | Op::SRL | Op::SRA if (!self.zeros(b)).unsigned() >= width as u64 => {
                (low(0), 1)
            }
            Op::SHL => match amount() {
                Some(by) => (zeros(a) << by as i64 | low(by), signs(a).saturating_sub(by)),
                None => (low(trailing(a)), 1),
            },
            Op::SRL => match amount() {
                Some(by) => (zeros(a) >> by as i64 | high(by), 1),
                None => (high(leading(a)), 1),
            },
            Op::SRA => match amount() {
                Some(by) => (zeros(a).shift_right_signed(by), (signs(a) + by).min(width)),
                None => (high(leading(a)), signs(a)),
            },
            Op::FREEZE => (zeros(a), signs(a)),
            Op::UDIV => (high(leading(a)), 1),
            Op::UREM => (high(leading(a).max(leading(b))), 1),
            Op::CTPOP | Op::CTLZ | Op::CTTZ => (!low(width.ilog2() + 1), 1),
            Op::ZEXT => (zeros(a) | high(added()), 1),
            Op::SEXT => (Const::new(self.zeros(a).signed(), width), signs(a) + added()),
            Op::TRUNC => (zeros(a), signs(a).saturating_sub(self.dag.node(a).ty.bits() - width)),
            Op::BUILD_PAIR => {
                let half = width / 2;
                (zeros(a) | zeros(b) << half as i64, signs(b))
            }
            Op::HIGH_HALF => {
                (Const::new(self.zeros(a).signed() >> width, width), signs(a).min(width))
            }
            Op::SEXT_IN => {
                let bits = node.narrow().bits();
                (Const::new(Const::new(zeros(a).signed(), bits).signed(), width), width - bits + 1)
            }
            _ => match self.target.signature(node.op) {
                signature if signature.attributes.is_access() => (!low(node.narrow().bits()), 1),
                signature if matches!(signature.results, [Slot::Bool, ..]) => (!low(1), 1),
                _ => (low(0), 1),
            },
        };
        (zeros.unsigned(), signs.max((!zeros).leading_zeros()).max(1) as u8)
    }
}
