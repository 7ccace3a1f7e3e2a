//! Atomic counters that wrap, and updates of floats, where the target has an operation for them.

use super::Lowering;
use crate::body::{Memory, Operand, Update};
use crate::error::Result;
use isel_core::{Op, Ordering, Value};

impl Lowering<'_, '_> {
    /// Uses an intrinsic such as `uinc_wrap.p1.i32`, which is relaxed, if the target declares it.
    /// `flushing_fadd.p1.f32` serves only a function with the feature `flushes_denormals`.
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
            Update::Arithmetic(Op::FMINNUM) => "fmin",
            Update::Arithmetic(Op::FMAXNUM) => "fmax",
            _ => return Ok(None),
        };
        let values = self.scalars(operands)?;
        let Some(ty) = values.last().map(|bound| bound.ty()) else { return Ok(None) };
        let (target, name) = (self.module.target(), format!("{name}.p{}.{ty}", memory.space));
        let flushes = || self.builder.has_feature("flushes_denormals");
        let flushing = || target.intrinsic(&format!("flushing_{name}")).filter(|_| flushes());
        let op = target.intrinsic(&name).or_else(flushing);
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
