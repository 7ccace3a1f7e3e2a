//! Finds the secret that a module's stack protectors use.

use super::top_level::TopLevel;
use super::{Details, FunctionFlags, Name};
use crate::error::Result;
use crate::module::{Prototype, StackGuard};
use crate::options::Machine;
use isel_core::Op;

/// A target whose C library keeps the secret elsewhere gives its address by this intrinsic.
const OWN_ADDRESS: &str = "stack guard";

/// The name of a system or an environment may follow it, after a dot.
fn own_address(machine: &Machine) -> Option<Op> {
    let there = |part| machine.target.intrinsic(&format!("{OWN_ADDRESS}.{part}"));
    let (environment, system) = (&machine.triple.environment, &machine.triple.system);
    there(environment).or_else(|| there(system)).or_else(|| machine.target.intrinsic(OWN_ADDRESS))
}

/// Declares the variable if the module needs it and lacks it.
pub fn find(top: &mut TopLevel, machine: &Machine) -> Result<StackGuard> {
    let target = machine.target;
    let asks = |own: &Prototype| own.attributes.flags.intersects(FunctionFlags::ANY_SSP);
    let mut prototypes = top.contents.symbols.iter().filter_map(|own| own.prototype.as_deref());
    let missing = |circumstance| Ok(StackGuard::Missing(circumstance));
    if !prototypes.any(asks) {
        return Ok(StackGuard::default());
    } else if !target.device().has_library || machine.triple.system == "openbsd" {
        return missing(format!("for `{}`", machine.triple.text));
    } else if let Some(flag) = &machine.flags.other_stack_guard {
        return missing(format!("with the module flag `{flag}`"));
    } else if let Some(op) = own_address(machine).filter(|_| !machine.flags.has_global_stack_guard)
    {
        return Ok(StackGuard::Target(op));
    }
    let name = Name::Text(StackGuard::NAME.as_bytes().into());
    if let Some(&id) = top.contents.symbol_ids.get(&name) {
        return match top.contents.symbols[id as usize].space {
            0 => Ok(StackGuard::Variable(id)),
            _ => missing("with its guard outside address space 0".into()),
        };
    }
    let id = top.contents.symbols.len();
    top.declare(name, 0, None, Details::default())?;
    top.contents.lacks_stack_guard = true;
    if !machine.flags.is_pic {
        let global = &mut top.contents.symbols[id].global;
        *global = global.local();
    }
    Ok(StackGuard::Variable(id as u32))
}
