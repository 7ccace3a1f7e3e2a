//! The table of a target's instructions.

use super::terms::commas;
use crate::lower::effects;
use crate::machine::{Effect, Instruction, Machine, OperandKind};
use crate::spell::tokens;
use isel_ops::{Role, Type};
use proc_macro2::TokenStream;
use std::collections::HashMap;

/// Many instructions differ only in their names, so rustc sees the rest once, as a constant.
pub fn table(machine: &Machine) -> TokenStream {
    let (mut numbers, mut constants) = (HashMap::new(), String::new());
    let entries = commas(machine.instructions.iter().enumerate().map(|(index, instruction)| {
        let written = instruction.syntax.opcode.as_ref().unwrap_or(&instruction.syntax.name);
        let name = machine.device.opcodes.get(&index).unwrap_or(&written.text);
        let next = numbers.len();
        let number = numbers.entry(nameless(machine, instruction)).or_insert_with_key(|value| {
            constants += &format!("const SHAPE_{next}: InstructionInfo = {value};");
            next
        });
        format!("InstructionInfo {{ name: {name:?}, ..SHAPE_{number} }}")
    }));
    tokens(&format!("{{ {constants} &[{entries}] }}"))
}

fn operand(kind: &OperandKind) -> String {
    match *kind {
        OperandKind::Register { class, takes_slot } => {
            format!("OperandInfo::{}(Class({class}))", if takes_slot { "Base" } else { "Register" })
        }
        OperandKind::Immediate(field) => format!("OperandInfo::Immediate({field})"),
        OperandKind::Flags(register) => format!("OperandInfo::Flags(Register({register}))"),
        OperandKind::Label => "OperandInfo::Label".to_owned(),
    }
}

fn nameless(machine: &Machine, instruction: &Instruction) -> String {
    let [results, operands] = [&instruction.results, &instruction.operands]
        .map(|kinds| commas(kinds.iter().map(operand)));
    let implicit = commas(
        instruction
            .implicit
            .iter()
            .map(|(register, role)| format!("(Register({register}), Role::{role:?})")),
    );
    let accesses_memory = instruction.effects.iter().any(|&effect| effects::size(effect).is_some());
    let has_memory_operand = accesses_memory && !instruction.source.item.has("no_memory_operand");
    let is_float = |ty: &Type| ty.lane().is_float();
    let holds_floats = |types: &[Type]| !types.is_empty() && types.iter().all(is_float);
    let is_float = !accesses_memory
        && match &instruction.meaning {
            isel_ops::describe::Meaning::Stated(body) => body.types.iter().any(|types| types.iter().all(is_float)),
            _ => (instruction.operands.iter().chain(&instruction.results))
                .any(|kind| matches!(kind, OperandKind::Register { class, .. } if holds_floats(&machine.classes[*class].types))),
        };
    let is_terminator = instruction.effects.contains(&Effect::Branch);
    let only_reads = instruction.effects.iter().all(|effect| matches!(effect, Effect::Load(_)));
    // Without its memory operand, nothing tells a volatile load from another.
    let has_effect = !only_reads
        || accesses_memory != has_memory_operand
        || instruction.results.is_empty()
        || instruction.implicit.iter().any(|&(_, role)| role == Role::ImplicitDef);
    format!(
        "InstructionInfo {{
            name: \"\",
            results: &[{results}],
            operands: &[{operands}],
            implicit: &[{implicit}],
            accesses_memory: {has_memory_operand},
            has_effect: {has_effect},
            is_float: {is_float},
            is_terminator: {is_terminator},
        }}"
    )
}
