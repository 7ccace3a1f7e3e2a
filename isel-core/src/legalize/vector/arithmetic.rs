//! Operations that do the same to each lane.

use crate::graph::{Extra, Value};
use crate::legalize::{Above, Legalizer, Words};
use isel_ops::signature::Effect;
use isel_ops::{Cond, Op, Type};

impl<A: Above> Legalizer<'_, A> {
    /// On lanes of one bit, arithmetic is logic. With a sign, a set bit is -1.
    fn mask_arithmetic(&mut self, op: Op, operands: &[Value]) -> Option<Value> {
        let &[a, b] = operands else { return None };
        let (logic, b) = match op {
            Op::ADD | Op::SUB => (Op::XOR, b),
            Op::MUL | Op::UMIN | Op::SMAX => (Op::AND, b),
            Op::UMAX | Op::SMIN | Op::UADD_SAT | Op::SADD_SAT => (Op::OR, b),
            Op::USUB_SAT | Op::SSUB_SAT => (Op::AND, self.op_constant(Op::XOR, b, -1)),
            _ => return None,
        };
        Some(self.op(logic, &[a, b]))
    }

    pub(super) fn lanewise(&mut self, op: Op, ty: Type, operands: &[Value], extra: Extra) -> Value {
        if ty.lane() == Type::I1
            && let Some(value) = self.mask_arithmetic(op, operands)
        {
            return value;
        }
        if matches!(op, Op::AND | Op::OR | Op::XOR)
            && let Some(wide) = self.masks_alike(operands)
        {
            return self.op(op, &wide).retype(ty);
        }
        let is_test = ty != operands[0].ty;
        let folds = operands.iter().all(|&operand| self.is_constant(operand));
        let done = if is_test || folds { None } else { self.partwise(op, ty, operands, extra) };
        let done = done.or_else(|| {
            self.legality.packed_type(operands[0].ty.as_int()).filter(|_| !folds)?;
            // No combine may bring it back.
            self.graph.dag.expansions.push((op, self.legality.part_type(ty).unwrap_or(ty)));
            let done =
                self.rewritten(op, operands).or_else(|| self.in_single_precision(op, operands));
            self.graph.dag.expansions.pop();
            done
        });
        done.unwrap_or_else(|| {
            self.unroll(ty, operands, |builder, lanes| builder.op_with(op, extra.flags, lanes))
        })
    }

    /// Attempts an operation on each part. The result has as many lanes in each.
    pub(super) fn partwise(
        &mut self,
        op: Op,
        ty: Type,
        operands: &[Value],
        extra: Extra,
    ) -> Option<Value> {
        let (part, source) =
            (self.legality.part_type(ty)?, self.legality.part_type(operands[0].ty)?);
        let has_spare_lanes = !ty.lanes().is_multiple_of(part.lanes());
        if part.lanes() != source.lanes()
            || (has_spare_lanes && self.target().signature(op).effect == Effect::Traps)
        {
            return None;
        }
        let held: Vec<Words> = operands.iter().map(|&operand| self.parts(operand)).collect();
        let one = |index: usize| {
            let own: Words = held.iter().map(|parts| parts[index]).collect();
            self.attempt_lanewise(op, part, &own, extra)
        };
        let parts = (0..held[0].len()).map(one).collect::<Option<Words>>()?;
        Some(self.join(ty, &parts))
    }

    /// The operation from simpler ones on whole vectors, where that beats a lane at a time.
    fn rewritten(&mut self, op: Op, operands: &[Value]) -> Option<Value> {
        let (a, b) = (operands[0], operands[operands.len() - 1]);
        let (ty, bits) = (a.ty, a.ty.lane().bits() as i64);
        let first_if = |builder: &mut Self, cond, a, b| {
            let wins = builder.compare(cond, a, b);
            builder.select(wins, a, b)
        };
        Some(match op {
            Op::SMIN => first_if(self, Cond::Slt, a, b),
            Op::SMAX => first_if(self, Cond::Sgt, a, b),
            Op::UMIN => first_if(self, Cond::Ult, a, b),
            Op::UMAX => first_if(self, Cond::Ugt, a, b),
            Op::ABS => {
                let negated = self.negate(a);
                self.op(Op::SMAX, &[a, negated])
            }
            Op::USUB_SAT => {
                let greater = self.op(Op::UMAX, &[a, b]);
                self.op(Op::SUB, &[greater, b])
            }
            Op::UADD_SAT => {
                let room = self.op_constant(Op::XOR, b, -1);
                let part = self.op(Op::UMIN, &[a, room]);
                self.op(Op::ADD, &[part, b])
            }
            Op::FSHL if a == operands[1] => self.op(Op::ROTL, &[a, b]),
            Op::FSHR if a == operands[1] => self.op(Op::ROTR, &[a, b]),
            Op::ROTR if bits.count_ones() == 1 && self.serves_parts(Op::ROTL, ty, 2) => {
                let back = self.negate(b);
                self.op(Op::ROTL, &[a, back])
            }
            Op::ROTL | Op::ROTR | Op::FSHL | Op::FSHR if bits > 1 && bits.count_ones() == 1 => self
                .funnel_lanes(
                    matches!(op, Op::ROTL | Op::FSHL),
                    a,
                    operands[operands.len() - 2],
                    b,
                ),
            Op::BSWAP => {
                let (bytes, size) = (Type::I8.vector(ty.bytes())?, ty.lane().bytes());
                self.legality.packed_type(bytes)?;
                let mask: Vec<_> = (0..ty.bytes())
                    .map(|at| Some(at / size * size + size - 1 - at % size))
                    .collect();
                let source = self.convert(Op::BITCAST, bytes, a);
                let swapped = self.gather(bytes, &[source], &mask);
                self.convert(Op::BITCAST, ty, swapped)
            }
            Op::UADD_OVERFLOW => {
                let sum = self.op(Op::ADD, &[a, b]);
                self.compare(Cond::Ult, sum, a)
            }
            Op::USUB_OVERFLOW => self.compare(Cond::Ult, a, b),
            Op::SADD_OVERFLOW | Op::SSUB_OVERFLOW => {
                let is_sum = op == Op::SADD_OVERFLOW;
                let wrapped = self.op(if is_sum { Op::ADD } else { Op::SUB }, &[a, b]);
                let has_fallen = self.compare(Cond::Slt, wrapped, a);
                let should_fall =
                    self.compare_constant(if is_sum { Cond::Slt } else { Cond::Sgt }, b, 0);
                self.op(Op::XOR, &[has_fallen, should_fall])
            }
            Op::UMUL_OVERFLOW if self.has_high_product(Op::MULHU, ty) => {
                let high = self.op(Op::MULHU, &[a, b]);
                self.compare_constant(Cond::Ne, high, 0)
            }
            Op::SMUL_OVERFLOW if self.has_high_product(Op::MULHS, ty) => {
                let (high, low) = (self.op(Op::MULHS, &[a, b]), self.op(Op::MUL, &[a, b]));
                let signs = self.op_constant(Op::SRA, low, bits - 1);
                self.compare(Cond::Ne, high, signs)
            }
            Op::MULHS | Op::MULHU => self.high_product_of_lanes(op, a, b)?,
            Op::SADD_SAT | Op::SSUB_SAT if bits <= 64 => {
                let is_sum = op == Op::SADD_SAT;
                let wrapped = self.op(if is_sum { Op::ADD } else { Op::SUB }, &[a, b]);
                let overflows =
                    self.op(if is_sum { Op::SADD_OVERFLOW } else { Op::SSUB_OVERFLOW }, &[a, b]);
                let sign = self.op_constant(Op::SRA, wrapped, bits - 1);
                let limit = self.op_constant(Op::XOR, sign, 1 << (bits - 1));
                self.select(overflows, limit, wrapped)
            }
            Op::SHL | Op::SRL | Op::SRA => self.shift_lanes(op, a, b)?,
            Op::MUL => self.multiply_by_shifts(a, b).or_else(|| self.multiply_by_halves(a, b))?,
            Op::SDIV | Op::UDIV | Op::SREM | Op::UREM => self.divide_lanes(op, a, b)?,
            Op::CTPOP | Op::CTLZ | Op::CTTZ | Op::BITREVERSE => self.on_bits_of_lanes(op, a)?,
            Op::FMULADD => {
                let product = self.op(Op::FMUL, &operands[..2]);
                self.op(Op::FADD, &[product, b])
            }
            Op::FNEG | Op::FABS | Op::FCOPYSIGN if bits <= 64 => {
                let sign = self.int(ty.as_int(), 1 << (bits - 1));
                if op == Op::FCOPYSIGN {
                    return Some(self.blend(sign, b, a));
                }
                let int = self.convert(Op::BITCAST, ty.as_int(), a);
                let changed = match op {
                    Op::FNEG => self.op(Op::XOR, &[int, sign]),
                    _ => self.op_constant(Op::AND, int, !(1 << (bits - 1))),
                };
                self.convert(Op::BITCAST, ty, changed)
            }
            _ => return None,
        })
    }

    fn funnel_lanes(&mut self, is_left: bool, high: Value, low: Value, amount: Value) -> Value {
        let bits = high.ty.lane().bits() as i64;
        let halves = if let Some(constant) = self.splat_constant(amount) {
            let by = (constant.unsigned() % bits as u64) as i64;
            if by == 0 {
                return if is_left { high } else { low };
            }
            let left = if is_left { by } else { bits - by };
            [self.op_constant(Op::SHL, high, left), self.op_constant(Op::SRL, low, bits - left)]
        } else {
            // The other shift is done in two steps, so that it is never by the whole width.
            let (own, other) = if is_left {
                ((Op::SHL, high), (Op::SRL, low))
            } else {
                ((Op::SRL, low), (Op::SHL, high))
            };
            let by = self.op_constant(Op::AND, amount, bits - 1);
            let (rest, started) =
                (self.op_constant(Op::XOR, by, bits - 1), self.op_constant(other.0, other.1, 1));
            [self.op(own.0, &[own.1, by]), self.op(other.0, &[started, rest])]
        };
        self.op(Op::OR, &halves)
    }
}
