//! Values as a run holds them. Most are small and wholly defined, and those go through the same
//! definitions of the operations in a cheaper domain.

use super::{Outcome, Value};
use crate::numbers::{Bits, Numbers};
use isel_ops::meaning::{self, Domain, Operation, evaluate};
use isel_ops::{Cond, Op, Type};
use std::rc::Rc;

#[derive(Clone)]
pub enum Cell {
    /// Up to 64 bits, all defined.
    Word {
        bits: u64,
        width: u32,
    },
    Other(Rc<Value>),
}

impl From<Value> for Cell {
    #[inline]
    fn from(value: Value) -> Cell {
        match (value.bits.width(), &value.undefined) {
            (width @ ..=64, None) => Cell::Word { bits: value.bits.low() as u64, width },
            _ => Cell::Other(Rc::new(value)),
        }
    }
}

impl Cell {
    #[inline]
    pub fn value(&self) -> Value {
        match self {
            Cell::Word { bits, width } => Value::defined(Bits::new(*width, *bits as u128)),
            Cell::Other(value) => Value::clone(value),
        }
    }

    /// The low 64 bits of a value on which `what` depends.
    #[inline]
    pub fn decided(&self, what: &str) -> Outcome<u64> {
        match self {
            Cell::Word { bits, .. } => Ok(*bits),
            Cell::Other(value) => super::decided(value, what),
        }
    }

    /// Bits that it adds are undefined.
    #[inline]
    pub fn resized(&self, new: u32) -> Cell {
        match *self {
            Cell::Word { bits, width } if new <= width => {
                Cell::Word { bits: bits & !u64::MAX.unbounded_shl(new), width: new }
            }
            _ => self.value().resized(&mut Numbers, new).into(),
        }
    }

    #[inline]
    pub fn compute(operation: &Operation, operands: [&Cell; 3], count: usize) -> Option<Cell> {
        let small =
            |bits: &u64, width: &u32| meaning::Value::defined(Small::new(*width, *bits as u128));
        if let [
            Cell::Word { bits: a, width: x },
            Cell::Word { bits: b, width: y },
            Cell::Word { bits: c, width: z },
        ] = operands
            && operation.ty.bits() <= 64
            && let Some(meaning::Value { bits, undefined: None }) = evaluate(
                &mut Words,
                operation,
                &[&small(a, x), &small(b, y), &small(c, z)][..count],
            )
        {
            return Some(Cell::Word { bits: bits.value as u64, width: bits.width });
        }
        Cell::compute_any(operation, operands, count)
    }

    #[inline(never)]
    fn compute_any(operation: &Operation, operands: [&Cell; 3], count: usize) -> Option<Cell> {
        let [a, b, c] = operands.map(Cell::value);
        if operation.op == Op::SELECT && a.undefined.is_some() && !operation.ty.is_vector() {
            return Some(either(&b, &c).into());
        }
        evaluate(&mut Numbers, operation, &[&a, &b, &c][..count]).map(Cell::from)
    }
}

/// Whatever a condition is, the bits that both choices share are known. Machines make truth values
/// by such choices, and the builder counts on their upper bits.
fn either(a: &Value, b: &Value) -> Value {
    let differing = Numbers.binary(Op::XOR, &a.bits, &b.bits);
    let masks = a.undefined.iter().chain(&b.undefined);
    let undefined = masks.fold(differing, |all, mask| Numbers.binary(Op::OR, &all, mask));
    Value::new(&Numbers, a.bits.clone(), Some(undefined))
}

/// Up to 128 bits. No operation on words needs more on its way.
#[derive(Clone, Copy)]
struct Small {
    value: u128,
    width: u32,
}

impl Small {
    #[inline]
    fn new(width: u32, value: u128) -> Small {
        Small { value: value & !u128::MAX.unbounded_shl(width), width }
    }

    #[inline]
    fn signed(self) -> i128 {
        (self.value << (128 - self.width)) as i128 >> (128 - self.width)
    }

    fn bits(self) -> Bits {
        Bits::new(self.width, self.value)
    }
}

struct Words;

impl Domain for Words {
    type Bits = Small;

    #[inline]
    fn constant(&mut self, width: u32, value: i128) -> Small {
        Small::new(width, value as u128)
    }

    #[inline]
    fn width(&self, bits: &Small) -> u32 {
        bits.width
    }

    #[inline]
    fn is_zero(&self, bits: &Small) -> bool {
        bits.value == 0
    }

    #[inline(always)]
    fn binary(&mut self, op: Op, a: &Small, b: &Small) -> Small {
        let amount = || b.value.min(128) as u32;
        let value = match op {
            Op::ADD => a.value.wrapping_add(b.value),
            Op::SUB => a.value.wrapping_sub(b.value),
            Op::MUL => a.value.wrapping_mul(b.value),
            Op::AND => a.value & b.value,
            Op::OR => a.value | b.value,
            Op::XOR => a.value ^ b.value,
            Op::SHL => a.value.unbounded_shl(amount()),
            Op::SRL => a.value.unbounded_shr(amount()),
            Op::SRA => a.signed().unbounded_shr(amount()) as u128,
            _ => Numbers.binary(op, &a.bits(), &b.bits()).low(),
        };
        Small::new(a.width, value)
    }

    #[inline]
    fn compare(&mut self, cond: Cond, a: &Small, b: &Small) -> Small {
        let order =
            if cond.is_signed() { a.signed().cmp(&b.signed()) } else { a.value.cmp(&b.value) };
        Small::new(1, cond.holds(Some(order)) as u128)
    }

    #[inline]
    fn choose(&mut self, condition: &Small, then: &Small, otherwise: &Small) -> Small {
        if condition.value != 0 { *then } else { *otherwise }
    }

    #[inline]
    fn slice(&mut self, bits: &Small, start: u32, width: u32) -> Small {
        Small::new(width, bits.value >> start)
    }

    #[inline]
    fn concat(&mut self, high: &Small, low: &Small) -> Small {
        Small { value: high.value << low.width | low.value, width: high.width + low.width }
    }

    #[inline]
    fn extend(&mut self, bits: &Small, width: u32, signed: bool) -> Small {
        if signed { Small::new(width, bits.signed() as u128) } else { Small { width, ..*bits } }
    }

    fn float(&mut self, op: Op, to: Type, from: Type, operands: &[&Small]) -> Small {
        let [a, b, c] =
            [0, 1, 2].map(|index: usize| operands[index.min(operands.len() - 1)].bits());
        Small::new(to.bits(), Numbers.float(op, to, from, &[&a, &b, &c][..operands.len()]).low())
    }

    fn compare_floats(&mut self, cond: Cond, ty: Type, a: &Small, b: &Small) -> Small {
        Small::new(1, Numbers.compare_floats(cond, ty, &a.bits(), &b.bits()).low())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::interpreter::plain;
    use isel_ops::Flags;

    #[test]
    fn words_compute_what_numbers_do() {
        let mut random = fastrand::Rng::with_seed(1);
        for op in Op::generic().filter(|op| (Op::ADD..=Op::SELECT).contains(op) && *op != Op::FCMP)
        {
            let count = op.signature().unwrap().operands.len();
            for _ in 0..300 {
                let width = [1, 8, 13, 32, 64][random.usize(..5)];
                let [a, b, c] = [(); 3].map(|()| {
                    let bits = random.i64(..) >> random.u32(..64);
                    Cell::from(crate::run::number(width, bits as u64))
                });
                let (cond, flags) =
                    (Cond::ALL[random.usize(..10)], Flags::from_raw(random.u16(..16)));
                let operation = Operation { cond, flags, ..plain(op, Type::int(width).unwrap()) };
                let [fast, slow] = [Cell::compute, Cell::compute_any]
                    .map(|compute| compute(&operation, [&a, &b, &c], count).unwrap().value());
                assert_eq!(
                    (fast.bits, fast.undefined),
                    (slow.bits, slow.undefined),
                    "{operation:?}"
                );
            }
        }
    }
}
