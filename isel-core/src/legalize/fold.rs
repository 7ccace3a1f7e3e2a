//! Operations on integer constants, computed from their meanings.

use isel_ops::meaning::{self, Domain, Operation, Value};
use isel_ops::{Cond, Const, Op, Type};
use smallvec::SmallVec;

/// The result of an operation, unless it is poison or no integer arithmetic.
pub(super) fn fold(operation: &Operation, operands: &[Const]) -> Option<Const> {
    let value = |own: &Const| Value::defined(Bits::new(own.width(), own.unsigned().into()));
    let values: SmallVec<[_; 3]> = operands.iter().map(value).collect();
    let values: SmallVec<[_; 3]> = values.iter().collect();
    let result = meaning::evaluate(&mut Integers, operation, &values)?;
    result.undefined.is_none().then(|| Const::new(result.bits.value as i64, result.bits.width))
}

/// Meanings work in up to twice the width of their operands.
#[derive(Clone, Copy)]
struct Bits {
    width: u32,
    value: u128,
}

impl Bits {
    fn new(width: u32, value: u128) -> Bits {
        Bits { width, value: value & u128::MAX >> (128 - width) }
    }

    fn signed(self) -> i128 {
        (self.value << (128 - self.width)) as i128 >> (128 - self.width)
    }
}

struct Integers;

impl Domain for Integers {
    type Bits = Bits;

    fn constant(&mut self, width: u32, value: i128) -> Bits {
        Bits::new(width, value as u128)
    }

    fn width(&self, bits: &Bits) -> u32 {
        bits.width
    }

    fn is_zero(&self, bits: &Bits) -> bool {
        bits.value == 0
    }

    #[inline]
    fn binary(&mut self, op: Op, a: &Bits, b: &Bits) -> Bits {
        let amount = b.value.min(128) as u32;
        let value = match op {
            Op::ADD => a.value.wrapping_add(b.value),
            Op::SUB => a.value.wrapping_sub(b.value),
            Op::MUL => a.value.wrapping_mul(b.value),
            Op::UDIV => a.value.checked_div(b.value).unwrap_or(0),
            Op::UREM => a.value.checked_rem(b.value).unwrap_or(0),
            Op::SDIV => a.signed().checked_div(b.signed()).unwrap_or(0) as u128,
            Op::SREM => a.signed().checked_rem(b.signed()).unwrap_or(0) as u128,
            Op::AND => a.value & b.value,
            Op::OR => a.value | b.value,
            Op::XOR => a.value ^ b.value,
            Op::SHL => a.value.unbounded_shl(amount),
            Op::SRL => a.value.unbounded_shr(amount),
            _ => a.signed().unbounded_shr(amount) as u128,
        };
        Bits::new(a.width, value)
    }

    fn compare(&mut self, cond: Cond, a: &Bits, b: &Bits) -> Bits {
        let order =
            if cond.is_signed() { a.signed().cmp(&b.signed()) } else { a.value.cmp(&b.value) };
        Bits::new(1, cond.holds(Some(order)).into())
    }

    fn choose(&mut self, condition: &Bits, then: &Bits, otherwise: &Bits) -> Bits {
        if condition.value != 0 { *then } else { *otherwise }
    }

    fn slice(&mut self, bits: &Bits, start: u32, width: u32) -> Bits {
        Bits::new(width, bits.value >> start)
    }

    fn concat(&mut self, high: &Bits, low: &Bits) -> Bits {
        Bits::new(high.width + low.width, high.value << low.width | low.value)
    }

    fn extend(&mut self, bits: &Bits, width: u32, signed: bool) -> Bits {
        Bits::new(width, if signed { bits.signed() as u128 } else { bits.value })
    }

    fn float(&mut self, _: Op, _: Type, _: Type, _: &[&Bits]) -> Bits {
        unreachable!("only integers are folded")
    }

    fn compare_floats(&mut self, _: Cond, _: Type, _: &Bits, _: &Bits) -> Bits {
        unreachable!("only integers are folded")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use isel_ops::Flags;

    fn folded(op: Op, ty: Type, operands: &[i64]) -> Option<i64> {
        let (cond, flags) = (Cond::Slt, Flags::NONE);
        let operation = Operation { op, ty, from: ty, cond, narrow: ty, flags, big_endian: false };
        let operands: Vec<Const> = operands.iter().map(|&it| Const::new(it, ty.bits())).collect();
        fold(&operation, &operands).map(Const::signed)
    }

    #[test]
    fn constants_fold_at_their_width() {
        assert_eq!(folded(Op::ADD, Type::I8, &[127, 1]), Some(-128));
        assert_eq!(folded(Op::MULHU, Type::I64, &[-1, -1]), Some(-2));
        assert_eq!(folded(Op::MULHS, Type::I64, &[i64::MIN, 2]), Some(-1));
        assert_eq!(folded(Op::SREM, Type::I32, &[-7, 2]), Some(-1));
        assert_eq!(folded(Op::SRA, Type::I16, &[-256, 4]), Some(-16));
        assert_eq!(folded(Op::FSHL, Type::I64, &[1, i64::MIN, 65]), Some(3));
        assert_eq!(folded(Op::SADD_SAT, Type::I8, &[100, 100]), Some(127));
        assert_eq!(folded(Op::ICMP, Type::I32, &[-1, 0]), Some(1));
    }

    #[test]
    fn poison_does_not_fold() {
        assert_eq!(folded(Op::UDIV, Type::I32, &[1, 0]), None);
        assert_eq!(folded(Op::SDIV, Type::I64, &[i64::MIN, -1]), None);
        assert_eq!(folded(Op::SHL, Type::I32, &[1, 32]), None);
    }
}
