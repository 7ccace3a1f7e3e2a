//! Refuses the selected functions that Machine IR cannot say.

use super::Spellings;
use crate::Module;
use crate::error::{Fault, Result};
use crate::module::Definition;
use crate::read::Name;
use isel_core::__private::Spelling;
use isel_core::Symbol;
use isel_core::machine::{MachineFunction, Operand};

/// Whether llc's assembler reads a name back as llc prints it into a template.
pub(super) fn survives_assembly(name: &Name) -> bool {
    let Name::Text(name) = name else { return true };
    // This mark only says that the name gets no prefix.
    match name.strip_prefix(b"\x01").unwrap_or(name) {
        [] | [b'0'..=b'9' | b'$', ..] | [b'.'] | [b'.', b'0'..=b'9', ..] => false,
        name => !name.iter().any(|byte| matches!(byte, 0..b' ' | b'"' | b'\\' | b'@')),
    }
}

#[inline]
pub fn check_expressible(
    module: &Module,
    definition: &Definition,
    function: &MachineFunction,
    spellings: &Spellings,
) -> Result<()> {
    if definition.has_prologue && module.variadic_prologue(definition).is_some() {
        let what = format!("a variadic function with a `prologue` on {}", module.target().name());
        return Err(Fault::unsupported(definition.at, what));
    } else if !spellings.has_awkward_names {
        return Ok(());
    }
    let instructions = function.blocks().flat_map(|block| block.instructions());
    let templates = instructions
        .filter(|own| matches!(spellings.forms[own.opcode().0 as usize], Spelling::Assembly(_)));
    for operand in templates.flat_map(|instruction| instruction.operands()) {
        if let Operand::Symbol { symbol: Symbol::Global(id), .. } = *operand
            && let Some(symbol) = module.contents.symbols.get(id as usize)
            && !survives_assembly(&symbol.name)
        {
            let (name, target) = (&symbol.name, module.target().name());
            let message = format!(
                "the address of `@{name}` needs inline assembly on {target}, which would misread that name"
            );
            return Err(Fault::new(definition.at, message));
        }
    }
    Ok(())
}
