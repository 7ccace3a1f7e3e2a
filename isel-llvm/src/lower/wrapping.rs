//! Atomic counters that wrap, and sums of floats, where the target has an operation for them.

use super::Lowering;
use crate::body::{Memory, Operand, Update};
use crate::error::Result;
use isel_core::{Op, Ordering, Value};

impl Lowering<'_, '_> {
    /// Uses an intrinsic such as `uinc_wrap.p1.i32`, which is relaxed, if the target declares it.
    pub(super) fn wrapping_update(
        &mut self,
        update: Update,
        memory: Memory,
        operands: &[Operand],
    ) -> Result<Option<Value>> {
        let name = match update {
            Update::IncrementWrapping => "uinc_wrap",
            Update::DecrementWrapping => "udec_wrap",
            Update::Arithmetic(Op::FADD) => "fadd",
            _ => return Ok(None),
        };
        let values = self.scalars(operands)?;
        let Some(ty) = values.last().map(|bound| bound.ty()) else { return Ok(None) };
        let op = self.module.target().intrinsic(&format!("{name}.p{}.{ty}", memory.space));
        let Some(op) = op.filter(|_| memory.align >= ty.bytes()) else { return Ok(None) };
        let is_ordered = memory.ordering != Ordering::Relaxed;
        if is_ordered {
            self.builder.fence(Ordering::SeqCst);
        }
        let old = self.builder.target_op(op, &values).pop();
        if is_ordered {
            self.builder.fence(Ordering::SeqCst);
        }
        Ok(old)
    }
}
