//! What an instruction's meaning says it leaves in the area.

use crate::rig::{AREA, MEMORY, TAKEN};
use isel_eval::__private::{Bits, Effect, Host, Numbers, Stop, Values};
use isel_ops::meaning::{Domain, Value};
use isel_ops::{Cond, Op, Type};

#[derive(Clone)]
pub struct Model {
    pub area: [u8; AREA],
    /// The address of the access. It happens at `MEMORY` whatever that is.
    pub address: Option<u64>,
    pub is_big_endian: bool,
    /// It stores poison, such as a float that does not fit in an integer.
    pub stores_poison: bool,
}

impl Model {
    pub fn read(&self, offset: usize, bits: u32) -> Bits {
        let mut bytes = self.area[offset..][..bits.div_ceil(8) as usize].to_vec();
        if !self.is_big_endian {
            bytes.reverse();
        }
        let bytes = bytes.into_iter().map(|byte| Bits::new(8, byte.into()));
        let all = bytes.reduce(|high, low| Numbers.concat(&high, &low));
        all.map_or(Bits::new(bits, 0), |all| Numbers.slice(&all, 0, bits))
    }

    pub fn write(&mut self, offset: usize, bits: &Bits) {
        let bytes = bits.width().div_ceil(8) as usize;
        for (start, byte) in (0..bits.width()).step_by(8).zip(&mut self.area[offset..]) {
            *byte = Numbers.slice(bits, start, (bits.width() - start).min(8)).low() as u8;
        }
        if self.is_big_endian {
            self.area[offset..offset + bytes].reverse();
        }
    }
}

impl Host<Numbers> for Model {
    fn perform(
        &mut self,
        numbers: &mut Numbers,
        effect: &Effect,
        operands: &[&Value<Bits>],
    ) -> Result<Values<Bits>, Stop> {
        let Effect { op, ty, memory, .. } = *effect;
        if matches!(op, Op::BR | Op::BRCOND | Op::FENCE | Op::PREFETCH) {
            self.area[TAKEN] =
                (op == Op::BR || (op == Op::BRCOND && operands[0].bits.low() != 0)) as u8;
            return Ok(Values::new());
        }
        if ty == Type::VOID && op != Op::STORE {
            return Err(Stop::Opaque("it leaves the function".to_owned()));
        }
        self.address = Some(operands[(op == Op::STORE) as usize].bits.low() as u64);
        self.stores_poison |=
            op == Op::STORE && operands[0].mask(numbers).to_integer(true) == (-1).into();
        let operand = |index: usize| Numbers.slice(&operands[index].bits, 0, memory.bits());
        let pair = |index: usize| Numbers.concat(&operands[index + 1].bits, &operands[index].bits);
        let old = self.read(MEMORY, memory.bits());
        let mut keep_if = |cond| {
            if numbers.compare(cond, &old, &operand(1)).low() == 1 {
                old.clone()
            } else {
                operand(1)
            }
        };
        let new = match op {
            Op::LOAD => old.clone(),
            Op::STORE => operand(0),
            Op::ATOMIC_SWAP => operand(1),
            Op::ATOMIC_ADD => Numbers.binary(Op::ADD, &old, &operand(1)),
            Op::ATOMIC_SUB => Numbers.binary(Op::SUB, &old, &operand(1)),
            Op::ATOMIC_AND => Numbers.binary(Op::AND, &old, &operand(1)),
            Op::ATOMIC_NAND => {
                let both = Numbers.binary(Op::AND, &old, &operand(1));
                Numbers.binary(Op::XOR, &both, &Bits::new(both.width(), u128::MAX))
            }
            Op::ATOMIC_OR => Numbers.binary(Op::OR, &old, &operand(1)),
            Op::ATOMIC_XOR => Numbers.binary(Op::XOR, &old, &operand(1)),
            Op::ATOMIC_SMIN => keep_if(Cond::Slt),
            Op::ATOMIC_SMAX => keep_if(Cond::Sgt),
            Op::ATOMIC_UMIN => keep_if(Cond::Ult),
            Op::ATOMIC_UMAX => keep_if(Cond::Ugt),
            Op::CMPXCHG if old == operand(1) => operand(2),
            Op::CMPXCHG_PAIR if old == pair(1) => pair(3),
            Op::CMPXCHG | Op::CMPXCHG_PAIR => old.clone(),
            _ => return Err(Stop::Fault(format!("the model lacks {op:?}"))),
        };
        self.write(MEMORY, &new);
        if op == Op::LOAD && ty == memory {
            return Ok(std::iter::once(Value::defined(old)).collect());
        }
        let words = if op == Op::CMPXCHG_PAIR { 2 } else { (op != Op::STORE) as u32 };
        Ok((0..words)
            .map(|word| Value::defined(Bits::new(ty.bits(), old.low() >> (word * ty.bits()))))
            .collect())
    }
}
