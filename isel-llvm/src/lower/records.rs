//! The records of a function or a call, for a target that passes values in them.

use super::value::scalar_type;
use super::{Function, Lowering};
use crate::body::{Kind, Operand, Source};
use crate::error::{Fault, Offset, Result};
use crate::read::Parameter;
use crate::types::{Ty, Types};
use isel_core::__private::Tables;
use isel_core::__private::records::{Record, Records};
use isel_core::{Convention, Target};

const MAX_BYTES: u64 = 1 << 16;

#[cold]
pub fn records(
    at: Offset,
    target: &Target,
    types: &mut Types,
    result: &Parameter,
    parameters: &[Parameter],
) -> Result<Records> {
    let mut record = |parameter| record(at, target, types, parameter);
    let result = (result.ty != Ty::Void).then(|| record(result)).transpose()?;
    Ok(Records {
        parameters: parameters.iter().map(record).collect::<Result<_>>()?,
        result,
        ..Records::default()
    })
}

impl Lowering<'_, '_> {
    /// C may call a function through another type.
    #[cold]
    pub(super) fn compare_records(&mut self, callee: &Operand) {
        let (Source::Global(id), Some(own)) = (callee.source, &mut self.buffers.signature.records)
        else {
            return;
        };
        let prototype = self.module.contents.symbols[id as usize].prototype.as_ref();
        let declared = prototype.and_then(|it| {
            records(self.at, self.module.target(), self.types, &it.result, &it.parameters).ok()
        });
        own.is_mistyped = declared.as_ref() != Some(own);
    }
}

fn record(at: Offset, target: &Target, types: &mut Types, parameter: &Parameter) -> Result<Record> {
    let (ty, mut offsets) = (parameter.byval.unwrap_or(parameter.ty), Vec::new());
    let layout = types.layout(at, ty)?;
    let mut is_passable = (1..=MAX_BYTES).contains(&layout.size);
    for leaf in types.leaves(at, parameter.ty)? {
        let own = scalar_type(at, target, types, leaf.ty)?;
        let lone = Record::of_value(own);
        if lone.is_scalar && parameter.byval.is_none() && !types.is_aggregate(ty) {
            return Ok(lone);
        }
        // LLVM widens other lanes in a record, and has no declaration for other wide integers.
        let bits = own.lane().bits();
        is_passable &= lone.is_scalar || (bits >= 8 && bits.is_power_of_two());
        offsets.push(leaf.offset as u32);
    }
    if !is_passable {
        return Err(Fault::unsupported(
            at,
            format!("passing `{}` on {}", types.spell(ty), target.name()),
        ));
    }
    let natural = (layout.align as u32).min(Record::MAX_ALIGN);
    let copied = parameter.byval.and(parameter.align).map_or(natural, |align| align.max(natural));
    let align = parameter.stack_align.unwrap_or(copied);
    Ok(Record { size: layout.size as u32, align, is_scalar: false, offsets })
}

/// A kernel's `byval` argument is an address in the space of records, whatever its type says. So only
/// an intrinsic that gives such an address may use it.
#[cold]
pub fn check_copied_arguments(function: Function, convention: Convention) -> Result<()> {
    let Function { module, prototype, body, .. } = function;
    let target = module.target();
    let buffer = Tables::of(target).conventions.get(convention.index()).and_then(|it| it.buffer);
    let Some(space) = buffer.filter(|_| target.device().has_records).map(|it| it.space) else {
        return Ok(());
    };
    let is_copied = |source| match source {
        Source::Local(id) => {
            prototype.parameters.get(id as usize).is_some_and(|it| it.byval.is_some())
        }
        _ => false,
    };
    for instruction in &body.instructions {
        let converts = instruction.ty == Ty::pointer(space)
            && matches!(instruction.kind, Kind::Call(call) if body.calls[call as usize].intrinsic.is_some());
        if !converts
            && body.operands_of(instruction).iter().any(|operand| is_copied(operand.source))
        {
            let problem = "a kernel cannot use a `byval` argument directly";
            return Err(Fault::new(instruction.at, module.target().unprepared(problem)));
        }
    }
    Ok(())
}
