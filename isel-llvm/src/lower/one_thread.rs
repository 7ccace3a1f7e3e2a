//! Atomic operations where no other thread can share the memory.

use super::memory::updated;
use super::{Lowering, Values};
use crate::body::{Instruction, Kind, Memory, Update};
use crate::error::Result;
use isel_core::{Builder, Cond, Op, Ordering, Value};
use smallvec::smallvec;

impl Lowering<'_, '_> {
    /// An atomic instruction as plain ones. Gives nothing for any other.
    pub(super) fn without_atomics(&mut self, instruction: &Instruction) -> Result<Option<Values>> {
        let operands = self.body.operands_of(instruction);
        let plain = |memory| Memory { ordering: Ordering::Plain, ..memory }.access();
        Ok(Some(match instruction.kind {
            Kind::Fence(_) => self.builder.barrier(&[], &[], true).into(),
            Kind::Load(memory) if memory.ordering != Ordering::Plain => {
                let (ty, address) = (self.scalar_type(instruction.ty)?, self.scalar(&operands[0])?);
                smallvec![self.builder.load(ty, address, plain(memory))]
            }
            Kind::Store(memory) if memory.ordering != Ordering::Plain => {
                let values = self.scalars(operands)?;
                self.builder.store(values[0], values[1], plain(memory));
                smallvec![]
            }
            Kind::Update(update, memory) => {
                let values = self.scalars(operands)?;
                let old = self.builder.load(values[1].ty(), values[0], plain(memory));
                let new = combined(&mut self.builder, update, old, values[1]);
                self.builder.store(new, values[0], plain(memory));
                smallvec![old]
            }
            Kind::CompareExchange(memory) => {
                let values = self.scalars(operands)?;
                let old = self.builder.load(values[1].ty(), values[0], plain(memory));
                let is_expected = self.builder.compare(Cond::Eq, old, values[1]);
                let new = self.builder.select(is_expected, values[2], old);
                self.builder.store(new, values[0], plain(memory));
                smallvec![old, is_expected]
            }
            _ => return Ok(None),
        }))
    }
}

fn combined(builder: &mut Builder, update: Update, old: Value, value: Value) -> Value {
    let op = match update {
        Update::Native(Op::ATOMIC_SWAP) => return value,
        Update::Native(Op::ATOMIC_NAND) => {
            let operands = [builder.op(Op::AND, &[old, value]), builder.int(old.ty(), -1)];
            return builder.op(Op::XOR, &operands);
        }
        Update::Native(Op::ATOMIC_ADD) => Op::ADD,
        Update::Native(Op::ATOMIC_SUB) => Op::SUB,
        Update::Native(Op::ATOMIC_AND) => Op::AND,
        Update::Native(Op::ATOMIC_OR) => Op::OR,
        Update::Native(Op::ATOMIC_XOR) => Op::XOR,
        Update::Native(Op::ATOMIC_SMIN) => Op::SMIN,
        Update::Native(Op::ATOMIC_SMAX) => Op::SMAX,
        Update::Native(Op::ATOMIC_UMIN) => Op::UMIN,
        Update::Native(Op::ATOMIC_UMAX) => Op::UMAX,
        _ => return updated(builder, update, old, value),
    };
    builder.op(op, &[old, value])
}
