//! Refuses a function that asks for something which selection would have to add, and cannot.

use super::Function;
use crate::body::{Instruction, Kind, static_count};
use crate::error::{Fault, Result};
use crate::read::FunctionFlags;

pub fn check(function: Function) -> Result<()> {
    let Function { module, definition, prototype, body, .. } = function;
    let (at, attributes) = (definition.at, &prototype.attributes);
    let asks = |flags| attributes.flags.contains(flags);
    if let Some(attribute) = attributes.refused {
        return Err(attribute.refusal(at, module.text, module.target()));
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
