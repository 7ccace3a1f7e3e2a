//! What each generic operation without an effect computes, stated once.
//!
//! The definitions are written against a [`Domain`] of bit vectors, so the same code evaluates
//! numbers and builds terms for a solver. Poison, unspecified bits and undefined lanes are all one
//! thing here: a mask of bits that may be anything.

mod float;
mod integer;
mod undefined;
mod vector;

pub use vector::{BLOCK_BITS, lane_start};

use crate::{Cond, Flags, Op, Type};

/// Total operations on bit vectors, as SMT-LIB defines them. A truth value has one bit.
pub trait Domain {
    type Bits: Clone;

    /// `value`, cut or extended with its sign to `width` bits.
    fn constant(&mut self, width: u32, value: i128) -> Self::Bits;
    fn width(&self, bits: &Self::Bits) -> u32;
    /// Whether the bits are plainly all zero. `false` is always a safe answer.
    fn is_zero(&self, bits: &Self::Bits) -> bool;
    /// `ADD`, `SUB`, `MUL`, a division, a remainder, `AND`, `OR`, `XOR` or a shift. Shifting by the
    /// width or more leaves only the fill. Dividing by zero may give anything.
    fn binary(&mut self, op: Op, a: &Self::Bits, b: &Self::Bits) -> Self::Bits;
    fn compare(&mut self, cond: Cond, a: &Self::Bits, b: &Self::Bits) -> Self::Bits;
    fn choose(
        &mut self,
        condition: &Self::Bits,
        then: &Self::Bits,
        otherwise: &Self::Bits,
    ) -> Self::Bits;
    fn slice(&mut self, bits: &Self::Bits, start: u32, width: u32) -> Self::Bits;
    fn concat(&mut self, high: &Self::Bits, low: &Self::Bits) -> Self::Bits;
    /// Widens to `width` bits, which is no less than the present width.
    fn extend(&mut self, bits: &Self::Bits, width: u32, signed: bool) -> Self::Bits;
    /// IEEE arithmetic, rounding to an integer, a function of libm or a conversion, on the bits of
    /// operands of type `from`, rounded to nearest. A NaN result may be any NaN, and a conversion
    /// to an integer that does not fit may give anything.
    fn float(&mut self, op: Op, to: Type, from: Type, operands: &[&Self::Bits]) -> Self::Bits;
    fn compare_floats(
        &mut self,
        cond: Cond,
        ty: Type,
        a: &Self::Bits,
        b: &Self::Bits,
    ) -> Self::Bits;
}

/// Bits, of which some may be undefined.
#[derive(Clone, Debug)]
pub struct Value<B> {
    pub bits: B,
    /// A one for each undefined bit; `None` if there is none.
    pub undefined: Option<B>,
}

/// An operation with its attributes and types.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    pub op: Op,
    /// The type of its result.
    pub ty: Type,
    /// The type of its last operand; for `extract`, of its first. See [`Operation::source`].
    pub from: Type,
    pub cond: Cond,
    /// The narrow type of `sext_in`.
    pub narrow: Type,
    pub flags: Flags,
    /// Lane 0 of a vector lies in its highest bits.
    pub big_endian: bool,
}

impl Operation {
    /// Which of its operands' types is an operation's `from`.
    pub fn source(op: Op, operands: &[Type]) -> Option<Type> {
        if op == Op::EXTRACT { operands.first() } else { operands.last() }.copied()
    }
}

/// The result of an operation that has no effect; `None` for any other operation.
#[inline]
pub fn evaluate<D: Domain>(
    domain: &mut D,
    operation: &Operation,
    operands: &[&Value<D::Bits>],
) -> Option<Value<D::Bits>> {
    let is_lanewise = operation.ty.is_vector() && !matches!(operation.op, Op::SELECT | Op::BITCAST);
    if is_lanewise || operation.op.is_optional() {
        vector::evaluate(domain, operation, operands)
    } else {
        evaluate_scalar(domain, operation, operands)
    }
}

fn evaluate_scalar<D: Domain>(
    domain: &mut D,
    operation: &Operation,
    operands: &[&Value<D::Bits>],
) -> Option<Value<D::Bits>> {
    let first = &operands.first()?.bits;
    if operation.op == Op::ANYEXT {
        return Some(operands[0].resized(domain, operation.ty.bits()));
    }
    let operand = |index: usize| operands.get(index).map_or(first, |value| &value.bits);
    let bits = [first, operand(1), operand(2)];
    let mut maths = Maths(domain);
    let result = maths
        .integer(operation, bits)
        .or_else(|| maths.float(operation, &bits[..operands.len().min(3)]))?;
    let spread = operands
        .iter()
        .any(|value| value.undefined.is_some())
        .then(|| maths.spread(operation, operands, &result));
    let poison = maths.poison(operation, bits, &result).map(|poison| maths.fill(&poison, &result));
    let undefined = maths.either(spread, poison);
    Some(Value::new(maths.0, result, undefined))
}

/// Shorthands over a domain.
struct Maths<'d, D>(&'d mut D);

impl<D: Domain> Maths<'_, D> {
    /// A constant as wide as `like`.
    fn like(&mut self, like: &D::Bits, value: i128) -> D::Bits {
        self.0.constant(self.0.width(like), value)
    }

    fn with(&mut self, op: Op, a: &D::Bits, constant: i128) -> D::Bits {
        let b = self.like(a, constant);
        self.0.binary(op, a, &b)
    }

    fn is(&mut self, cond: Cond, a: &D::Bits, constant: i128) -> D::Bits {
        let b = self.like(a, constant);
        self.0.compare(cond, a, &b)
    }

    fn not(&mut self, a: &D::Bits) -> D::Bits {
        self.with(Op::XOR, a, -1)
    }

    fn negate(&mut self, a: &D::Bits) -> D::Bits {
        let zero = self.like(a, 0);
        self.0.binary(Op::SUB, &zero, a)
    }

    /// Only the top bit.
    fn sign_bit(&mut self, width: u32) -> D::Bits {
        let one = self.0.constant(width, 1);
        self.with(Op::SHL, &one, width as i128 - 1)
    }

    /// A truth value in every bit of something as wide as `like`.
    fn fill(&mut self, truth: &D::Bits, like: &D::Bits) -> D::Bits {
        self.0.extend(truth, self.0.width(like), true)
    }

    fn either(&mut self, a: Option<D::Bits>, b: Option<D::Bits>) -> Option<D::Bits> {
        match (a, b) {
            (Some(a), Some(b)) => Some(self.0.binary(Op::OR, &a, &b)),
            (a, b) => a.or(b),
        }
    }
}
