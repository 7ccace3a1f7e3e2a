//! Refuses a function that asks for a protection which selection would have to add.

use super::memory::static_count;
use crate::body::{Allocation, Body, Instruction, Kind, Source};
use crate::error::{Fault, Offset, Result, shown};
use crate::module::Prototype;
use crate::read::FunctionFlags;

const DEFAULT_GUARDED_SIZE: u64 = 8;

pub fn check(at: Offset, prototype: &Prototype, body: &Body) -> Result<()> {
    let attributes = &prototype.attributes;
    let asks = |flags| attributes.flags.contains(flags);
    if let Some(attribute) = attributes.unsupported {
        return Err(Fault::unsupported(at, format!("the attribute `{}`", shown(attribute))));
    }
    let guarded_size = attributes.guarded_size.unwrap_or(DEFAULT_GUARDED_SIZE);
    let is_buffer = |(what, count): (Allocation, Option<u64>)| match count {
        Some(1) => what.has_byte_array && what.element_size >= guarded_size,
        _ => true,
    };
    let is_array = |(what, count): (Allocation, Option<u64>)| what.has_array || count != Some(1);
    let missing = if asks(FunctionFlags::SSP_REQUIRED) {
        "the stack protector that `sspreq` asks for"
    } else if asks(FunctionFlags::SSP_STRONG) && (allocas(body).any(is_array) || leaks_slot(body)) {
        "the stack protector that `sspstrong` asks for"
    } else if asks(FunctionFlags::SSP) && allocas(body).any(is_buffer) {
        "the stack protector that `ssp` asks for"
    } else if asks(FunctionFlags::PROBES_STACK) && allocas(body).any(|(_, count)| count.is_none()) {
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

/// Each `alloca`, with its number of elements unless it is dynamic.
fn allocas(body: &Body) -> impl Iterator<Item = (Allocation, Option<u64>)> {
    (0..).zip(&body.instructions).filter_map(|(index, instruction)| {
        let Kind::Alloca(what) = instruction.kind else { return None };
        Some((what, static_count(&body.operands_of(instruction)[0], index < body.blocks[0].end)))
    })
}

/// Whether the address of an `alloca` is used for more than loading and storing.
fn leaks_slot(body: &Body) -> bool {
    let mut is_slot = vec![false; body.locals.len()];
    for alloca in body.instructions.iter().filter(|i| matches!(i.kind, Kind::Alloca(_))) {
        is_slot[alloca.result as usize] = true;
    }
    let exposed = |instruction: &Instruction| match instruction.kind {
        Kind::Load(_) => &[],
        Kind::Store(_) => &body.operands_of(instruction)[..1],
        _ => body.operands_of(instruction),
    };
    let mut operands = body.instructions.iter().flat_map(exposed);
    operands.any(|operand| matches!(operand.source, Source::Local(id) if is_slot[id as usize]))
}
