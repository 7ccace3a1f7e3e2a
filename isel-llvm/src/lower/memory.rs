//! Loads, stores, atomic operations and the stack.

use super::lifetimes::SharedSlot;
use super::{Lowering, Values};
use crate::body::{
    Allocation, Instruction, LocalId, Memory, Operand, Source, Update, static_count,
};
use crate::error::Result;
use crate::limits::MAX_TYPE_SIZE;
use crate::types::Ty;
use isel_core::{Access, Builder, Cond, Op, Value};
use smallvec::smallvec;

impl Memory {
    #[inline]
    pub fn access(self) -> Access {
        let access = Access::aligned(self.align as u64).in_space(self.space).ordered(self.ordering);
        if self.volatile { access.volatile() } else { access }
    }

    /// The same access, `offset` bytes further on.
    pub fn at(self, offset: u64) -> Memory {
        Memory { align: 1 << (self.align as u64 | offset).trailing_zeros(), ..self }
    }
}

impl Lowering<'_, '_> {
    pub(super) fn alloca(
        &mut self,
        local: LocalId,
        what: Allocation,
        count: &Operand,
        in_entry: bool,
    ) -> Result<Value> {
        if let Some(count) = static_count(count, in_entry) {
            let size = count.saturating_mul(what.element_size);
            if size > MAX_TYPE_SIZE {
                return Err(
                    self.fault(format!("an `alloca` may have at most {MAX_TYPE_SIZE} bytes"))
                );
            }
            if let Some(address) = self.protected_address(local) {
                return Ok(address);
            }
            let slot = match self.buffers.sharing.slot_of(local) {
                Some(SharedSlot { size, align, slot }) => {
                    *slot.get_or_insert_with(|| self.builder.stack_slot(*size, *align))
                }
                None => self.builder.stack_slot(size, what.align as u64),
            };
            return Ok(self.builder.slot_address(slot));
        }
        let count = self.scalar(count)?;
        let count = self.builder.resize(Op::ZEXT, self.builder.pointer_type(), count);
        let size = self.with_constant(Op::MUL, count, what.element_size as i64);
        Ok(self.builder.allocate(size, what.align as u64))
    }

    pub(super) fn load_aggregate(
        &mut self,
        ty: Ty,
        from: &Operand,
        memory: Memory,
    ) -> Result<Values> {
        let base = self.scalar(from)?;
        let mut values = Values::new();
        for leaf in self.types.leaves(self.at, ty)? {
            let (ty, address) = (self.scalar_type(leaf.ty)?, self.offset(base, leaf.offset as i64));
            values.push(self.builder.load(ty, address, memory.at(leaf.offset).access()));
        }
        Ok(values)
    }

    #[inline]
    pub(super) fn store(&mut self, value: &Operand, to: &Operand, memory: Memory) -> Result<()> {
        if !matches!(value.ty, Ty::Compound(_)) {
            let (value, address) = (self.scalar(value)?, self.scalar(to)?);
            self.builder.store(value, address, memory.access());
            return Ok(());
        }
        let (values, base) = (self.values(value)?, self.scalar(to)?);
        for (leaf, value) in self.types.leaves(self.at, value.ty)?.into_iter().zip(values) {
            let address = self.offset(base, leaf.offset as i64);
            self.builder.store(value, address, memory.at(leaf.offset).access());
        }
        Ok(())
    }

    /// Some targets can update memory only if the old value is not wanted.
    pub(super) fn update_access(&mut self, update: &Instruction, memory: Memory) -> Access {
        let is_read = &mut self.buffers.is_read;
        if is_read.is_empty() {
            is_read.resize(self.body.locals.len(), false);
            for operand in &self.body.operands {
                if let Source::Local(id) = operand.source {
                    is_read[id as usize] = true;
                }
            }
        }
        if is_read[update.result as usize] { memory.access() } else { memory.access().unused() }
    }

    pub(super) fn compare_exchange(
        &mut self,
        operands: &[Operand],
        access: Access,
    ) -> Result<Values> {
        let values = self.scalars(operands)?;
        let (address, expected, new) = (values[0], values[1], values[2]);
        let old = self.builder.compare_exchange(address, expected, new, access);
        Ok(smallvec![old, self.builder.compare(Cond::Eq, old, expected)])
    }

    pub(super) fn atomic_update(
        &mut self,
        update: Update,
        operands: &[Operand],
        access: Access,
    ) -> Result<Value> {
        let (address, value) = (self.scalar(&operands[0])?, self.scalar(&operands[1])?);
        Ok(match update {
            Update::Native(op) => self.builder.atomic(op, address, value, access),
            _ => self.builder.atomic_update(value.ty(), address, access, |builder, old| {
                updated(builder, update, old, value)
            }),
        })
    }
}

/// What an update leaves in memory.
pub(super) fn updated(builder: &mut Builder, update: Update, old: Value, value: Value) -> Value {
    let ty = value.ty();
    let (condition, then, otherwise) = match update {
        Update::Native(op) => {
            return isel_core::__private::shared::updated(builder, op, old, value);
        }
        Update::Arithmetic(op) => return builder.op(op, &[old, value]),
        Update::SubtractIfFits => {
            (builder.compare(Cond::Uge, old, value), builder.op(Op::SUB, &[old, value]), old)
        }
        Update::IncrementWrapping => {
            let (zero, one) = (builder.int(ty, 0), builder.int(ty, 1));
            (builder.compare(Cond::Uge, old, value), zero, builder.op(Op::ADD, &[old, one]))
        }
        Update::DecrementWrapping => {
            // One compare finds both zero, which wraps, and what lies above the bound.
            let one = builder.int(ty, 1);
            let less = builder.op(Op::SUB, &[old, one]);
            (builder.compare(Cond::Uge, less, value), value, less)
        }
    };
    builder.select(condition, then, otherwise)
}
