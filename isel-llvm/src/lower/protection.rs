//! Refuses a function that asks for a protection which selection would have to add, and cannot.

use super::memory::static_count;
use crate::body::{Body, Instruction, Kind};
use crate::error::{Fault, Offset, Result, shown};
use crate::module::Prototype;
use crate::read::FunctionFlags;

pub fn check(at: Offset, prototype: &Prototype, body: &Body) -> Result<()> {
    let attributes = &prototype.attributes;
    let asks = |flags| attributes.flags.contains(flags);
    if let Some(attribute) = attributes.unsupported {
        return Err(Fault::unsupported(at, format!("the attribute `{}`", shown(attribute))));
    }
    let is_dynamic_alloca = |(index, instruction): (u32, &Instruction)| {
        matches!(instruction.kind, Kind::Alloca(_))
            && static_count(&body.operands_of(instruction)[0], index < body.blocks[0].end).is_none()
    };
    let missing = if asks(FunctionFlags::PROBES_STACK)
        && (0..).zip(&body.instructions).any(is_dynamic_alloca)
    {
        "`probe-stack` with a dynamic `alloca`"
    } else if asks(FunctionFlags::BRANCH_TARGETS)
        && body.callee_flags.contains(FunctionFlags::RETURNS_TWICE)
    {
        "`branch-target-enforcement` with a call that returns twice"
    } else {
        return Ok(());
    };
    Err(Fault::unsupported(at, missing))
}
