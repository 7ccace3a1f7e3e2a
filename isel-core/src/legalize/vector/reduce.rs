//! Combining all lanes of a vector.

use crate::graph::Value;
use crate::legalize::{Above, Legalizer};
use isel_ops::{Cond, Op, Type};

const REDUCTIONS: [(Op, Op); 5] = [
    (Op::REDUCE_ADD, Op::ADD),
    (Op::REDUCE_SMIN, Op::SMIN),
    (Op::REDUCE_SMAX, Op::SMAX),
    (Op::REDUCE_UMIN, Op::UMIN),
    (Op::REDUCE_UMAX, Op::UMAX),
];

/// The operation with which a reduction combines lanes.
pub(super) fn combining(reduction: Op) -> Option<Op> {
    REDUCTIONS.iter().find(|pair| pair.0 == reduction).map(|pair| pair.1)
}

impl<A: Above> Legalizer<'_, A> {
    pub(crate) fn reduce_lanes(&mut self, op: Op, mut vector: Value) -> Value {
        if let Some(wide) = self.mask_lanes(vector) {
            // All ones and all zeros order as one and zero do, whether signed or not.
            let op = match op {
                Op::AND | Op::MUL => Op::UMIN,
                Op::OR => Op::UMAX,
                Op::XOR => Op::ADD,
                op => op,
            };
            if let Some(bits) = self.mask_by_signs(vector) {
                return match op {
                    Op::UMIN | Op::SMAX => self.compare_constant(Cond::Eq, bits, -1),
                    Op::UMAX | Op::SMIN => self.compare_constant(Cond::Ne, bits, 0),
                    _ => {
                        let count = self.op(Op::CTPOP, &[bits]);
                        self.resize(Op::ZEXT, Type::I1, count)
                    }
                };
            }
            let lane = self.reduce_lanes(op, wide);
            return self.convert(Op::TRUNC, Type::I1, lane);
        }
        while !self.graph.as_read && self.legality.packed_type(vector.ty).is_some() {
            let half = vector.ty.lanes() / 2;
            if let Some(total) = self.attempt_reduction(op, vector) {
                return total;
            } else if half < 2 {
                break;
            } else if !vector.ty.lanes().is_power_of_two() {
                let (count, most) = (vector.ty.lanes(), 1 << vector.ty.lanes().ilog2());
                let totals = [(0, most), (most, count - most)].map(|(start, length)| {
                    let own = self.subvector(vector, start, length);
                    self.reduce_lanes(op, own)
                });
                return self.op(op, &totals);
            }
            let halves = [0, half].map(|start| self.subvector(vector, start, half));
            vector = self.op(op, &halves);
        }
        (1..vector.ty.lanes()).fold(self.lane(vector, 0), |total, index| {
            let lane = self.lane(vector, index);
            self.op(op, &[total, lane])
        })
    }

    fn attempt_reduction(&mut self, op: Op, vector: Value) -> Option<Value> {
        let reduction = REDUCTIONS.iter().find(|pair| pair.1 == op)?.0;
        let total =
            self.attempt_plain(reduction, self.legality.lane_register(vector.ty)?, &[vector])?;
        Some(self.narrow_result(total, vector.ty.lane()))
    }
}
