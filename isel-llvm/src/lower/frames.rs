//! The intrinsics that look at frames.

use super::{Lowering, Values};
use crate::body::{Operand, Source};
use crate::error::{Fault, Result, shown};
use crate::intrinsic::FrameQuery;
use crate::limits::MAX_FRAME_DEPTH;
use isel_core::{Op, Type, Value};
use smallvec::smallvec;

impl Lowering<'_, '_> {
    pub(super) fn return_address(&mut self, depth: u32) -> Result<Value> {
        if self.module.variadic_prologue(self.definition).is_some() {
            let what = format!(
                "the return address of a variadic function on {}",
                self.module.target().name()
            );
            return Err(Fault::unsupported(self.at, what));
        }
        Ok(self.builder.return_address(depth))
    }

    /// Gives nothing if the call is malformed.
    pub(super) fn frame_query(
        &mut self,
        query: FrameQuery,
        operands: &[Operand],
        results: &[Type],
    ) -> Result<Option<Values>> {
        use FrameQuery::*;
        let first = operands.first().map(|own| own.source);
        let value = match (query, first) {
            (FrameAddress | ReturnAddress, Some(Source::Int(depth)))
                if !(0..=MAX_FRAME_DEPTH).contains(&depth) =>
            {
                return Err(
                    self.fault(format!("a frame may be at most {MAX_FRAME_DEPTH} calls up"))
                );
            }
            (FrameAddress, Some(Source::Int(depth))) => self.builder.frame_address(depth as u32),
            (ReturnAddress, Some(Source::Int(depth))) => self.return_address(depth as u32)?,
            (ReturnSlot, None) => self.builder.return_slot(),
            (DynamicAreaOffset, None) => self.builder.dynamic_area_offset(),
            (Register, Some(Source::Int(name))) => {
                self.require_stack_pointer(name as u32)?;
                if let [_, value] = operands {
                    let value = self.scalar(value)?;
                    self.builder.set_stack_pointer(value);
                    return Ok(Some(Values::new()));
                }
                self.builder.stack_pointer()
            }
            _ => return Ok(None),
        };
        Ok(results.first().map(|&ty| smallvec![self.builder.resize(Op::ZEXT, ty, value)]))
    }

    /// `at` is where a variable's metadata names its register.
    fn require_stack_pointer(&self, at: u32) -> Result<()> {
        let (metadata, target) = (self.module.metadata(), self.module.target());
        let members = metadata.referent(at)?.map(|list| metadata.members(list)).transpose()?;
        let name = members.and_then(|own| metadata.string(*own.first()?)).unwrap_or_default();
        let name = name.strip_suffix(b"\\00").unwrap_or(name);
        let both =
            super::assembly::named_register(target, &shown(name)).zip(target.stack_pointer());
        match both.is_some_and(|(named, pointer)| target.registers_overlap(named, pointer)) {
            true => Ok(()),
            false => Err(Fault::unsupported(
                self.at,
                format_args!("a global variable in the register `{}`", shown(name)),
            )),
        }
    }
}
