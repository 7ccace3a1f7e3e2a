//! Refuses the selected functions that Machine IR cannot say.

use super::Spellings;
use crate::Module;
use crate::error::{Fault, Result};
use crate::module::Definition;
use crate::read::Name;
use isel_core::__private::{Spelling, Tables};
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
    } else if Tables::of(module.target()).llc.runtime.has_exception_index
        && function.exceptions().is_some()
        && function
            .assemblies()
            .iter()
            .any(|own| memchr::memmem::find(&own.template, b".previous").is_some())
    {
        // The table of its calls is found so.
        return Err(Fault::unsupported(
            definition.at,
            "assembly with `.previous` in a function with landing pads",
        ));
    } else if !spellings.has_awkward_names {
        return Ok(());
    }
    let instructions = function.blocks().flat_map(|block| block.instructions());
    let templates = instructions
        .filter(|own| matches!(spellings.forms[own.opcode().0 as usize], Spelling::Assembly(_)));
    let named =
        templates.flat_map(|instruction| instruction.operands()).filter_map(|own| match *own {
            Operand::Symbol { symbol: Symbol::Global(id), .. } => Some(id),
            _ => None,
        });
    let in_tables = function.exceptions().into_iter().flat_map(|own| {
        own.types.all.iter().chain([&own.personality]).flatten().copied().chain([definition.symbol])
    });
    for id in named.chain(in_tables) {
        if let Some(symbol) = module.contents.symbols.get(id as usize)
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
