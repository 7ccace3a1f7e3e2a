//! The domain of plain numbers.

mod float;

use isel_ops::meaning::Domain;
use isel_ops::{Cond, Op, Type};
use num_bigint::{BigInt, BigUint};
use std::fmt;
use std::sync::Arc;

/// A bit vector of any width.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Bits {
    width: u32,
    digits: Digits,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Digits {
    /// For up to 128 bits.
    Small(u128),
    Large(Arc<BigUint>),
}

impl Bits {
    /// The low `width` bits of `value`, or `value` extended with zeros.
    #[inline]
    pub fn new(width: u32, value: u128) -> Bits {
        match width {
            ..=128 => {
                Bits { width, digits: Digits::Small(value & !u128::MAX.unbounded_shl(width)) }
            }
            _ => Bits { width, digits: Digits::Large(Arc::new(value.into())) },
        }
    }

    /// `value` modulo 2 to the power of `width`.
    pub fn from_integer(width: u32, value: BigInt) -> Bits {
        let (_, magnitude) = (value & ((BigInt::from(1) << width) - 1u8)).into_parts();
        match u128::try_from(&magnitude) {
            Ok(small) => Bits::new(width, small),
            Err(_) => Bits { width, digits: Digits::Large(Arc::new(magnitude)) },
        }
    }

    #[inline]
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The low 128 bits.
    #[inline]
    pub fn low(&self) -> u128 {
        match &self.digits {
            Digits::Small(value) => *value,
            Digits::Large(value) => value
                .iter_u64_digits()
                .take(2)
                .rev()
                .fold(0, |high, digit| high << 64 | digit as u128),
        }
    }

    /// The value of up to 128 bits, extended with its sign.
    #[inline]
    pub fn signed(&self) -> i128 {
        let spare = 128u32.saturating_sub(self.width);
        (self.low() << spare) as i128 >> spare
    }

    pub fn to_integer(&self, signed: bool) -> BigInt {
        let value = match &self.digits {
            Digits::Small(value) => BigInt::from(*value),
            Digits::Large(value) => BigInt::from(BigUint::clone(value)),
        };
        if signed && value.bit(self.width as u64 - 1) {
            value - (BigInt::from(1) << self.width)
        } else {
            value
        }
    }
}

impl fmt::Debug for Bits {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:#x}", self.to_integer(false))
    }
}

pub struct Numbers;

impl Domain for Numbers {
    type Bits = Bits;

    #[inline]
    fn constant(&mut self, width: u32, value: i128) -> Bits {
        if width <= 128 {
            Bits::new(width, value as u128)
        } else {
            Bits::from_integer(width, value.into())
        }
    }

    #[inline]
    fn width(&self, bits: &Bits) -> u32 {
        bits.width
    }

    #[inline]
    fn is_zero(&self, bits: &Bits) -> bool {
        match &bits.digits {
            Digits::Small(value) => *value == 0,
            Digits::Large(value) => value.bits() == 0,
        }
    }

    #[inline]
    fn binary(&mut self, op: Op, a: &Bits, b: &Bits) -> Bits {
        let (Digits::Small(x), Digits::Small(y)) = (&a.digits, &b.digits) else {
            return large_binary(op, a, b);
        };
        let (x, y, amount) = (*x, *y, (*y).min(128) as u32);
        let value = match op {
            Op::ADD => x.wrapping_add(y),
            Op::SUB => x.wrapping_sub(y),
            Op::MUL => x.wrapping_mul(y),
            Op::AND => x & y,
            Op::OR => x | y,
            Op::XOR => x ^ y,
            Op::SHL => x.unbounded_shl(amount),
            Op::SRL => x.unbounded_shr(amount),
            Op::SRA => a.signed().unbounded_shr(amount) as u128,
            Op::UDIV => x.checked_div(y).unwrap_or(0),
            Op::UREM => x.checked_rem(y).unwrap_or(0),
            Op::SDIV => a.signed().checked_div(b.signed()).unwrap_or(0) as u128,
            _ => a.signed().checked_rem(b.signed()).unwrap_or(0) as u128,
        };
        Bits::new(a.width, value)
    }

    #[inline]
    fn compare(&mut self, cond: Cond, a: &Bits, b: &Bits) -> Bits {
        let order = match cond.is_signed() {
            signed if a.width > 128 => a.to_integer(signed).cmp(&b.to_integer(signed)),
            true => a.signed().cmp(&b.signed()),
            false => a.low().cmp(&b.low()),
        };
        Bits::new(1, cond.holds(Some(order)) as u128)
    }

    #[inline]
    fn choose(&mut self, condition: &Bits, then: &Bits, otherwise: &Bits) -> Bits {
        if condition.low() != 0 { then.clone() } else { otherwise.clone() }
    }

    #[inline]
    fn slice(&mut self, bits: &Bits, start: u32, width: u32) -> Bits {
        match bits.digits {
            Digits::Small(value) => Bits::new(width, value >> start),
            _ => Bits::from_integer(width, bits.to_integer(false) >> start),
        }
    }

    #[inline]
    fn concat(&mut self, high: &Bits, low: &Bits) -> Bits {
        match high.width + low.width {
            width @ ..=128 => Bits::new(width, high.low() << low.width | low.low()),
            width => Bits::from_integer(
                width,
                high.to_integer(false) << low.width | low.to_integer(false),
            ),
        }
    }

    #[inline]
    fn extend(&mut self, bits: &Bits, width: u32, signed: bool) -> Bits {
        match width {
            ..=128 => Bits::new(width, if signed { bits.signed() as u128 } else { bits.low() }),
            _ => Bits::from_integer(width, bits.to_integer(signed)),
        }
    }

    fn float(&mut self, op: Op, to: Type, from: Type, operands: &[&Bits]) -> Bits {
        float::compute(op, to, from, operands)
    }

    fn compare_floats(&mut self, cond: Cond, ty: Type, a: &Bits, b: &Bits) -> Bits {
        Bits::new(1, cond.holds(float::order(ty, a, b)) as u128)
    }
}

fn large_binary(op: Op, a: &Bits, b: &Bits) -> Bits {
    let signed = matches!(op, Op::SDIV | Op::SREM | Op::SRA);
    let (x, y) = (a.to_integer(signed), b.to_integer(signed && op != Op::SRA));
    let amount = u32::try_from(&y).map_or(a.width, |amount| amount.min(a.width));
    let value = match op {
        Op::ADD => x + y,
        Op::SUB => x - y,
        Op::MUL => x * y,
        Op::AND => x & y,
        Op::OR => x | y,
        Op::XOR => x ^ y,
        Op::SHL => x << amount,
        Op::SRL | Op::SRA => x >> amount,
        _ if y == BigInt::ZERO => y,
        Op::UDIV | Op::SDIV => x / y,
        _ => x % y,
    };
    Bits::from_integer(a.width, value)
}
