//! Shorthands over a domain, for conditions and for values with undefined bits.

use isel_ops::describe::Steps;
use isel_ops::meaning::{Domain, Value};
use isel_ops::{Cond, Op};

pub trait Logic: Domain + Sized {
    fn truth(&mut self, holds: bool) -> Self::Bits {
        self.constant(1, holds as i128)
    }

    fn both(&mut self, a: &Self::Bits, b: &Self::Bits) -> Self::Bits {
        self.binary(Op::AND, a, b)
    }

    fn either(&mut self, a: &Self::Bits, b: &Self::Bits) -> Self::Bits {
        self.binary(Op::OR, a, b)
    }

    /// The bits of `a` that `b` lacks.
    fn unless(&mut self, a: &Self::Bits, b: &Self::Bits) -> Self::Bits {
        let others = self.not(b);
        self.both(a, &others)
    }

    fn not(&mut self, a: &Self::Bits) -> Self::Bits {
        self.with(Op::XOR, a, -1)
    }

    fn with(&mut self, op: Op, a: &Self::Bits, constant: i128) -> Self::Bits {
        let b = self.constant(self.width(a), constant);
        self.binary(op, a, &b)
    }

    fn is(&mut self, cond: Cond, a: &Self::Bits, constant: i128) -> Self::Bits {
        let b = self.constant(self.width(a), constant);
        self.compare(cond, a, &b)
    }

    fn is_within(&mut self, a: &Self::Bits, range: Steps) -> Self::Bits {
        let a = self.extend(a, self.width(a).max(64), true);
        let above = self.is(Cond::Sge, &a, range.first as i128);
        let below = self.is(Cond::Sle, &a, range.last as i128);
        let spare = match range.step.count_ones() {
            1 => self.with(Op::AND, &a, range.step as i128 - 1),
            _ => self.with(Op::SREM, &a, range.step as i128),
        };
        let (between, on_step) = (self.both(&above, &below), self.is(Cond::Eq, &spare, 0));
        self.both(&between, &on_step)
    }

    /// Cuts bits, or extends them with zeros.
    fn resize(&mut self, a: &Self::Bits, width: u32) -> Self::Bits {
        if width < self.width(a) { self.slice(a, 0, width) } else { self.extend(a, width, false) }
    }

    /// Moves the bits of a value and its mask in the same way.
    fn moved(
        &mut self,
        value: &Value<Self::Bits>,
        how: impl Fn(&mut Self, &Self::Bits) -> Self::Bits,
    ) -> Value<Self::Bits> {
        let bits = how(self, &value.bits);
        let undefined = value.undefined.as_ref().map(|mask| how(self, mask));
        Value::new(self, bits, undefined)
    }

    /// Takes bits and mask from two values in the same way.
    fn merged(
        &mut self,
        [a, b]: [&Value<Self::Bits>; 2],
        how: impl Fn(&mut Self, &Self::Bits, &Self::Bits) -> Self::Bits,
    ) -> Value<Self::Bits> {
        let (bits, masks) = (how(self, &a.bits, &b.bits), [a.mask(self), b.mask(self)]);
        let undefined = how(self, &masks[0], &masks[1]);
        Value::new(self, bits, Some(undefined))
    }

    /// Whether a bit that is defined in `expected` is different or undefined in `actual`.
    fn departs(&mut self, expected: &Value<Self::Bits>, actual: &Value<Self::Bits>) -> Self::Bits {
        if expected.undefined.is_none() && actual.undefined.is_none() {
            return self.compare(Cond::Ne, &expected.bits, &actual.bits);
        }
        let different = self.binary(Op::XOR, &expected.bits, &actual.bits);
        let (free, undefined) = (expected.mask(self), actual.mask(self));
        let unsound = self.either(&different, &undefined);
        let wrong = self.unless(&unsound, &free);
        self.is(Cond::Ne, &wrong, 0)
    }
}

impl<D: Domain> Logic for D {}
