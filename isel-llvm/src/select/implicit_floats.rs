//! `noimplicitfloat`: a function that names no floats or vectors may not touch their registers.

use crate::body::Body;
use crate::error::{Fault, Offset, Result};
use crate::types::{Ty, Types};
use isel_core::__private::Tables;
use isel_core::machine::{MachineFunction, Operand};

#[cold]
pub fn refuse(
    at: Offset,
    body: &Body,
    types: &mut Types,
    function: &MachineFunction,
) -> Result<()> {
    for ty in body.locals.iter().map(|own| own.ty).chain(body.operands.iter().map(|own| own.ty)) {
        let is_integer = |own: Ty| own.is_int() || own.is_pointer();
        if ty.is_value() && !types.leaves(at, ty)?.iter().all(|leaf| is_integer(leaf.ty)) {
            return Ok(());
        }
    }
    let target = function.target();
    let holds = |class, is_int| {
        let mut homes = Tables::of(target).homes.iter().filter(|home| home.ty.is_int() == is_int);
        homes.any(|home| target.common_subclass(home.uniform, class).is_some())
    };
    for instruction in function.blocks().flat_map(|block| block.instructions()) {
        // A variadic function saves the registers of floats that its caller may have passed.
        if let [Operand::Def(result), ref sources @ ..] = *instruction.operands()
            && !matches!(sources, [Operand::Physical(..)])
            && holds(function.class(result), false)
            && !holds(function.class(result), true)
        {
            let class = target.class_name(function.class(result));
            return Err(Fault::new(
                at,
                format!(
                    "`noimplicitfloat` cannot be honoured: the code needs a register of `{class}`"
                ),
            ));
        }
    }
    Ok(())
}
