//! Integer operations, and when operations are poison.

use super::{Domain, Maths, Operation};
use crate::{Cond, Flags, Op};

impl<D: Domain> Maths<'_, D> {
    pub(super) fn integer(
        &mut self,
        operation: &Operation,
        [a, b, c]: [&D::Bits; 3],
    ) -> Option<D::Bits> {
        let (op, width, result_width) = (operation.op, self.0.width(a), operation.ty.bits());
        let truth = match op {
            Op::ICMP => self.0.compare(operation.cond, a, b),
            Op::SADD_OVERFLOW | Op::UADD_OVERFLOW => {
                self.overflows(Op::ADD, op == Op::SADD_OVERFLOW, a, b)
            }
            Op::SSUB_OVERFLOW | Op::USUB_OVERFLOW => {
                self.overflows(Op::SUB, op == Op::SSUB_OVERFLOW, a, b)
            }
            Op::SMUL_OVERFLOW | Op::UMUL_OVERFLOW => {
                self.overflows(Op::MUL, op == Op::SMUL_OVERFLOW, a, b)
            }
            Op::ZEXT | Op::SEXT => return Some(self.0.extend(a, result_width, op == Op::SEXT)),
            Op::TRUNC => return Some(self.0.slice(a, 0, result_width)),
            Op::SEXT_IN => {
                let low = self.0.slice(a, 0, operation.narrow.bits());
                return Some(self.0.extend(&low, width, true));
            }
            _ => return self.same_width(op, width, [a, b, c]),
        };
        Some(self.0.extend(&truth, result_width, false))
    }

    fn same_width(&mut self, op: Op, width: u32, [a, b, c]: [&D::Bits; 3]) -> Option<D::Bits> {
        Some(match op {
            Op::ADD | Op::SUB | Op::MUL | Op::SDIV | Op::UDIV | Op::SREM | Op::UREM => {
                self.0.binary(op, a, b)
            }
            Op::AND | Op::OR | Op::XOR | Op::SHL | Op::SRL | Op::SRA => self.0.binary(op, a, b),
            Op::BITCAST => a.clone(),
            Op::SELECT => {
                let holds = self.is(Cond::Ne, a, 0);
                self.0.choose(&holds, b, c)
            }
            Op::MULHS | Op::MULHU => {
                let product = self.exactly(Op::MUL, op == Op::MULHS, a, b);
                self.0.slice(&product, width, width)
            }
            Op::ROTL | Op::ROTR => self.funnel(op == Op::ROTL, a, a, b),
            Op::FSHL | Op::FSHR => self.funnel(op == Op::FSHL, a, b, c),
            Op::SMIN => self.first_if(Cond::Slt, a, b),
            Op::SMAX => self.first_if(Cond::Sgt, a, b),
            Op::UMIN => self.first_if(Cond::Ult, a, b),
            Op::UMAX => self.first_if(Cond::Ugt, a, b),
            Op::ABS => {
                let negated = self.negate(a);
                self.first_if(Cond::Sgt, a, &negated)
            }
            Op::CTPOP | Op::CTLZ | Op::CTTZ => {
                let count =
                    if op == Op::CTPOP { self.count_ones(a) } else { self.count_zeros(op, a) };
                self.0.extend(&count, width, false)
            }
            Op::BSWAP => self.reverse(a, 8),
            Op::BITREVERSE => self.reverse(a, 1),
            Op::CLMUL => (0..width).fold(self.like(a, 0), |sum, bit| {
                let (is_set, raised) = (self.0.slice(b, bit, 1), self.with(Op::SHL, a, bit.into()));
                let more = self.0.binary(Op::XOR, &sum, &raised);
                self.0.choose(&is_set, &more, &sum)
            }),
            Op::SADD_SAT | Op::UADD_SAT => self.saturate(Op::ADD, op == Op::SADD_SAT, a, b),
            Op::SSUB_SAT | Op::USUB_SAT => self.saturate(Op::SUB, op == Op::SSUB_SAT, a, b),
            Op::SSHL_SAT | Op::USHL_SAT => self.saturate(Op::SHL, op == Op::SSHL_SAT, a, b),
            _ => return None,
        })
    }

    fn first_if(&mut self, cond: Cond, a: &D::Bits, b: &D::Bits) -> D::Bits {
        let holds = self.0.compare(cond, a, b);
        self.0.choose(&holds, a, b)
    }

    /// The operation in a width where it cannot wrap.
    fn exactly(&mut self, op: Op, signed: bool, a: &D::Bits, b: &D::Bits) -> D::Bits {
        let width =
            if matches!(op, Op::ADD | Op::SUB) { self.0.width(a) + 1 } else { 2 * self.0.width(a) };
        let (a, b) =
            (self.0.extend(a, width, signed), self.0.extend(b, width, signed && op != Op::SHL));
        self.0.binary(op, &a, &b)
    }

    fn overflows(&mut self, op: Op, signed: bool, a: &D::Bits, b: &D::Bits) -> D::Bits {
        let exact = self.exactly(op, signed, a, b);
        let wrapped = self.0.slice(&exact, 0, self.0.width(a));
        let wrapped = self.0.extend(&wrapped, self.0.width(&exact), signed);
        self.0.compare(Cond::Ne, &exact, &wrapped)
    }

    fn saturate(&mut self, op: Op, signed: bool, a: &D::Bits, b: &D::Bits) -> D::Bits {
        let limit = if signed {
            let (exact, least) = (self.exactly(op, true, a, b), self.sign_bit(self.0.width(a)));
            let (is_negative, most) = (self.is(Cond::Slt, &exact, 0), self.not(&least));
            self.0.choose(&is_negative, &least, &most)
        } else {
            self.like(a, if op == Op::SUB { 0 } else { -1 })
        };
        let (overflows, wrapped) = (self.overflows(op, signed, a, b), self.0.binary(op, a, b));
        self.0.choose(&overflows, &limit, &wrapped)
    }

    fn funnel(&mut self, left: bool, high: &D::Bits, low: &D::Bits, amount: &D::Bits) -> D::Bits {
        let width = self.0.width(high);
        let amount = self.with(Op::UREM, amount, width as i128);
        let (pair, amount) = (self.0.concat(high, low), self.0.extend(&amount, 2 * width, false));
        let shifted = self.0.binary(if left { Op::SHL } else { Op::SRL }, &pair, &amount);
        self.0.slice(&shifted, if left { width } else { 0 }, width)
    }

    /// By halves, as machines do it, which makes their proofs much easier.
    fn count_ones(&mut self, a: &D::Bits) -> D::Bits {
        let width = self.0.width(a);
        if width == 1 {
            return a.clone();
        }
        let [low, high] =
            [(0, width / 2), (width / 2, width - width / 2)].map(|(start, length)| {
                let half = self.0.slice(a, start, length);
                let count = self.count_ones(&half);
                self.0.extend(&count, width.ilog2() + 1, false)
            });
        self.0.binary(Op::ADD, &low, &high)
    }

    fn count_zeros(&mut self, op: Op, a: &D::Bits) -> D::Bits {
        let width = self.0.width(a);
        let digits = width.ilog2() + 1;
        let mut count = self.0.constant(digits, width as i128);
        // The one that is looked at last decides.
        for step in 0..width {
            let bit = self.0.slice(a, if op == Op::CTTZ { width - 1 - step } else { step }, 1);
            let run = self.0.constant(digits, (width - 1 - step) as i128);
            count = self.0.choose(&bit, &run, &count);
        }
        count
    }

    fn reverse(&mut self, a: &D::Bits, group: u32) -> D::Bits {
        let width = self.0.width(a);
        let mut reversed = self.0.slice(a, 0, group.min(width));
        for start in (group..width).step_by(group as usize) {
            let next = self.0.slice(a, start, group.min(width - start));
            reversed = self.0.concat(&reversed, &next);
        }
        reversed
    }

    /// When the whole result is undefined, if it ever is.
    pub(super) fn poison(
        &mut self,
        operation: &Operation,
        [a, b, _]: [&D::Bits; 3],
        result: &D::Bits,
    ) -> Option<D::Bits> {
        let (op, width) = (operation.op, self.0.width(a));
        let mut poison = match op {
            Op::SHL | Op::SRL | Op::SRA | Op::SSHL_SAT | Op::USHL_SAT => {
                Some(self.is(Cond::Ugt, b, width as i128 - 1))
            }
            Op::UDIV | Op::UREM => Some(self.is(Cond::Eq, b, 0)),
            Op::SDIV | Op::SREM => {
                let least = self.sign_bit(width);
                let (is_least, by_minus_one) =
                    (self.0.compare(Cond::Eq, a, &least), self.is(Cond::Eq, b, -1));
                let (overflows, by_zero) =
                    (self.0.binary(Op::AND, &is_least, &by_minus_one), self.is(Cond::Eq, b, 0));
                Some(self.0.binary(Op::OR, &overflows, &by_zero))
            }
            Op::FPTOSI | Op::FPTOUI => Some(self.is_out_of_range(op == Op::FPTOSI, operation, a)),
            _ => None,
        };
        if operation.flags == Flags::NONE {
            return poison;
        }
        for &(_, flag) in Flags::NAMED.iter().filter(|flag| operation.flags.contains(flag.1)) {
            let broken = match (flag, op) {
                (Flags::NSW | Flags::NUW, Op::ADD | Op::SUB | Op::MUL | Op::SHL) => {
                    self.overflows(op, flag == Flags::NSW, a, b)
                }
                (Flags::DISJOINT, Op::OR) => {
                    let common = self.0.binary(Op::AND, a, b);
                    self.is(Cond::Ne, &common, 0)
                }
                (Flags::EXACT, Op::SRL | Op::SRA | Op::SDIV | Op::UDIV) => {
                    let restored = self.0.binary(
                        if matches!(op, Op::SRL | Op::SRA) { Op::SHL } else { Op::MUL },
                        result,
                        b,
                    );
                    self.0.compare(Cond::Ne, &restored, a)
                }
                (Flags::NNAN, _) if operation.from.is_float() && op != Op::SELECT => {
                    debug_assert_eq!(width, operation.from.bits());
                    self.0.compare_floats(Cond::FUno, operation.from, a, b)
                }
                _ => continue,
            };
            poison = self.either(poison, Some(broken));
        }
        poison
    }
}
