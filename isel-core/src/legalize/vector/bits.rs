//! Counts and reversals of the bits of each lane.

use super::blocks::ints;
use crate::graph::Value;
use crate::legalize::{Above, Legalizer};
use isel_ops::{Op, Type};

/// For each distance, the lower of each two runs of that many bits.
const RUNS: [(i64, i64); 3] =
    [(1, 0x5555_5555_5555_5555), (2, 0x3333_3333_3333_3333), (4, 0x0f0f_0f0f_0f0f_0f0f)];

impl<A: Above> Legalizer<'_, A> {
    pub(super) fn on_bits_of_lanes(&mut self, op: Op, x: Value) -> Option<Value> {
        let (ty, bits) = (x.ty, x.ty.lane().bits());
        let bytes = self.legality.packed_type(ty).and(Type::I8.vector(ty.bytes()))?;
        if matches!(op, Op::CTPOP | Op::BITREVERSE)
            && bits > 8
            && bits.is_power_of_two()
            && self.serves_parts(op, bytes, 1)
        {
            let source = if op == Op::BITREVERSE { self.op(Op::BSWAP, &[x]) } else { x };
            let source = self.convert(Op::BITCAST, bytes, source);
            let done = self.op(op, &[source]);
            let done = self.convert(Op::BITCAST, ty, done);
            return Some(if op == Op::CTPOP { self.sum_of_bytes(done) } else { done });
        }
        // Two lanes do better with the scalar instructions.
        let counts = op != Op::BITREVERSE && self.serves_parts(Op::CTPOP, bytes, 1);
        let has_shifts = self.serves_parts(Op::SRL, ints(bytes.bytes().max(2), 2), 2)
            || self.has_blocks(self.legality.packed_type(ty)?);
        (bits >= 8 && bits.is_power_of_two() && (counts || (has_shifts && ty.lanes() > 2)))
            .then_some(())?;
        Some(match op {
            Op::CTPOP => self.count_ones_in_lanes(x),
            Op::CTTZ => {
                let operands = [self.op_constant(Op::XOR, x, -1), self.op_constant(Op::ADD, x, -1)];
                let below = self.op(Op::AND, &operands);
                if !self.serves_parts(Op::CTPOP, ty, 1) && self.serves_parts(Op::CTLZ, ty, 1) {
                    let operands = [self.int(ty, bits as i64), self.op(Op::CTLZ, &[below])];
                    return Some(self.op(Op::SUB, &operands));
                }
                self.op(Op::CTPOP, &[below])
            }
            Op::CTLZ => {
                let smeared = (0..x.ty.lane().bits().ilog2()).fold(x, |x, step| {
                    let lowered = self.op_constant(Op::SRL, x, 1 << step);
                    self.op(Op::OR, &[x, lowered])
                });
                let above = self.op_constant(Op::XOR, smeared, -1);
                self.op(Op::CTPOP, &[above])
            }
            _ => {
                let bytes = if x.ty.lane().bytes() > 1 { self.op(Op::BSWAP, &[x]) } else { x };
                RUNS.into_iter().fold(bytes, |x, (by, mask)| {
                    let [low, high] = self.runs_of(x, by, mask);
                    let raised = self.op_constant(Op::SHL, low, by);
                    self.op(Op::OR, &[raised, high])
                })
            }
        })
    }

    /// The lower and the upper of each two runs, both in the place of the lower.
    fn runs_of(&mut self, x: Value, by: i64, mask: i64) -> [Value; 2] {
        // The mask drops what comes in from the next byte, so wider lanes serve, which shift better.
        let part = self.legality.packed_type(x.ty).unwrap_or(x.ty);
        let bytes = x.ty.bytes().next_multiple_of(part.bytes());
        let (whole, words) = (ints(bytes, x.ty.lane().bytes()), ints(bytes, 2));
        let viewed = self.convert(Op::BITCAST, words, x.retype(whole));
        let lowered = self.op_constant(Op::SRL, viewed, by);
        let lowered = self.convert(Op::BITCAST, whole, lowered).retype(x.ty);
        [x, lowered].map(|own| self.op_constant(Op::AND, own, mask))
    }

    fn count_ones_in_lanes(&mut self, x: Value) -> Value {
        let in_bytes = RUNS.into_iter().fold(x, |x, (by, mask)| {
            let runs = self.runs_of(x, by, mask);
            self.op(Op::ADD, &runs)
        });
        self.sum_of_bytes(in_bytes)
    }

    /// The sum is below 256.
    fn sum_of_bytes(&mut self, in_bytes: Value) -> Value {
        let bits = in_bytes.ty.lane().bits();
        if bits == 8 {
            return in_bytes;
        }
        let summed = (3..bits.ilog2()).fold(in_bytes, |x, step| {
            let raised = self.op_constant(Op::SHL, x, 1 << step);
            self.op(Op::ADD, &[x, raised])
        });
        self.op_constant(Op::SRL, summed, bits as i64 - 8)
    }
}
