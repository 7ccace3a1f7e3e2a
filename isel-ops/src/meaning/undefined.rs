//! How undefined bits spread from operands to results.

use super::{Domain, Maths, Operation, Value};
use crate::{Cond, Op};

impl<B: Clone> Value<B> {
    pub fn defined(bits: B) -> Value<B> {
        Value { bits, undefined: None }
    }

    pub fn new<D: Domain<Bits = B>>(domain: &D, bits: B, undefined: Option<B>) -> Value<B> {
        Value { bits, undefined: undefined.filter(|mask| !domain.is_zero(mask)) }
    }

    pub fn unspecified<D: Domain<Bits = B>>(domain: &mut D, width: u32) -> Value<B> {
        Value { bits: domain.constant(width, 0), undefined: Some(domain.constant(width, -1)) }
    }

    /// The mask of undefined bits, also where it is zero.
    pub fn mask<D: Domain<Bits = B>>(&self, domain: &mut D) -> B {
        self.undefined.clone().unwrap_or_else(|| domain.constant(domain.width(&self.bits), 0))
    }

    pub fn slice<D: Domain<Bits = B>>(&self, domain: &mut D, start: u32, width: u32) -> Value<B> {
        let (bits, undefined) = (
            domain.slice(&self.bits, start, width),
            self.undefined.as_ref().map(|mask| domain.slice(mask, start, width)),
        );
        Value::new(domain, bits, undefined)
    }

    /// This value above `low`.
    pub fn concat<D: Domain<Bits = B>>(&self, domain: &mut D, low: &Value<B>) -> Value<B> {
        let undefined = (self.undefined.is_some() || low.undefined.is_some()).then(|| {
            let (high, low) = (self.mask(domain), low.mask(domain));
            domain.concat(&high, &low)
        });
        Value { bits: domain.concat(&self.bits, &low.bits), undefined }
    }

    /// This value with the bits from `start` on replaced by `part`.
    pub fn insert<D: Domain<Bits = B>>(
        &self,
        domain: &mut D,
        start: u32,
        part: &Value<B>,
    ) -> Value<B> {
        let (end, width) = (start + domain.width(&part.bits), domain.width(&self.bits));
        let mut whole = part.clone();
        if start > 0 {
            let low = self.slice(domain, 0, start);
            whole = whole.concat(domain, &low);
        }
        if end < width {
            self.slice(domain, end, width - end).concat(domain, &whole)
        } else {
            whole
        }
    }

    /// The low `width` bits; any that are added are undefined.
    pub fn resized<D: Domain<Bits = B>>(&self, domain: &mut D, width: u32) -> Value<B> {
        match domain.width(&self.bits) {
            own if own == width => self.clone(),
            own if own > width => self.slice(domain, 0, width),
            own => Value::unspecified(domain, width - own).concat(domain, self),
        }
    }
}

impl<D: Domain> Maths<'_, D> {
    /// The bits of `result` that depend on undefined bits of the operands.
    pub(super) fn spread(
        &mut self,
        operation: &Operation,
        operands: &[&Value<D::Bits>],
        result: &D::Bits,
    ) -> D::Bits {
        let masks: Vec<D::Bits> = operands.iter().map(|value| value.mask(self.0)).collect();
        let (first, last) = (&masks[0], &masks[masks.len() - 1]);
        let (a, b) = (&operands[0].bits, &operands[operands.len() - 1].bits);
        // Bits that only move take their masks along. The last operand says how far.
        let moved = |maths: &mut Self, operands| {
            maths.integer(operation, operands).unwrap_or_else(|| result.clone())
        };
        let (precise, decisive): (D::Bits, &[D::Bits]) = match operation.op {
            Op::ZEXT
            | Op::SEXT
            | Op::TRUNC
            | Op::SEXT_IN
            | Op::BITCAST
            | Op::BSWAP
            | Op::BITREVERSE => (moved(self, [first; 3]), &[]),
            Op::SHL | Op::SRL | Op::SRA | Op::ROTL | Op::ROTR => {
                (moved(self, [first, b, b]), &masks[1..])
            }
            Op::FSHL | Op::FSHR => (moved(self, [first, &masks[1], b]), &masks[2..]),
            Op::SELECT => (moved(self, [a, &masks[1], last]), &masks[..1]),
            Op::XOR => (self.0.binary(Op::OR, first, last), &[]),
            Op::AND | Op::OR => {
                let mut open = self.0.binary(Op::OR, first, last);
                for (bits, mask) in [(a, first), (b, last)] {
                    let passes =
                        if operation.op == Op::AND { bits.clone() } else { self.not(bits) };
                    let may_pass = self.0.binary(Op::OR, &passes, mask);
                    open = self.0.binary(Op::AND, &open, &may_pass);
                }
                (open, &[])
            }
            // Carries go only upwards.
            Op::ADD | Op::SUB | Op::MUL => {
                let any = self.0.binary(Op::OR, first, last);
                let above = self.negate(&any);
                (self.0.binary(Op::OR, &any, &above), &[])
            }
            Op::ICMP
            | Op::FCMP
            | Op::SADD_OVERFLOW
            | Op::UADD_OVERFLOW
            | Op::SSUB_OVERFLOW
            | Op::USUB_OVERFLOW
            | Op::SMUL_OVERFLOW
            | Op::UMUL_OVERFLOW => {
                let open = self.is_open(operation, [a, b], [first, last]);
                (self.0.extend(&open, self.0.width(result), false), &[])
            }
            _ => (self.like(result, 0), &masks),
        };
        decisive.iter().fold(precise, |mask, decisive| {
            let is_undefined = self.is(Cond::Ne, decisive, 0);
            let all = self.fill(&is_undefined, result);
            self.0.binary(Op::OR, &mask, &all)
        })
    }

    /// Whether undefined bits can change a test. An integer compare is decided if the ranges of its
    /// operands decide it, or for equality, if defined bits differ.
    fn is_open(
        &mut self,
        operation: &Operation,
        [a, b]: [&D::Bits; 2],
        [a_mask, b_mask]: [&D::Bits; 2],
    ) -> D::Bits {
        let any = self.0.binary(Op::OR, a_mask, b_mask);
        let is_partial = self.is(Cond::Ne, &any, 0);
        if operation.op != Op::ICMP {
            return is_partial;
        }
        if matches!(operation.cond, Cond::Eq | Cond::Ne) {
            let (different, defined) = (self.0.binary(Op::XOR, a, b), self.not(&any));
            let decisive = self.0.binary(Op::AND, &different, &defined);
            let may_be_equal = self.is(Cond::Eq, &decisive, 0);
            return self.0.binary(Op::AND, &is_partial, &may_be_equal);
        }
        let bias = if operation.cond.is_signed() {
            self.sign_bit(self.0.width(a))
        } else {
            self.like(a, 0)
        };
        let [(a_least, a_most), (b_least, b_most)] =
            [(a, a_mask), (b, b_mask)].map(|(bits, mask)| {
                let biased = self.0.binary(Op::XOR, bits, &bias);
                let most = self.0.binary(Op::OR, &biased, mask);
                (self.0.binary(Op::XOR, &most, mask), most)
            });
        let cond = operation.cond.unsigned();
        let (one_end, other_end) =
            (self.0.compare(cond, &a_least, &b_most), self.0.compare(cond, &a_most, &b_least));
        self.0.binary(Op::XOR, &one_end, &other_end)
    }
}
