//! The table of a target's instructions.

use super::terms::{commas, option_text};
use crate::lower::effects;
use crate::machine::{Effect, Instruction, Machine, OperandKind};
use crate::program::Program;
use crate::spell::tokens;
use isel_ops::describe::{Meaning, TermKind};
use isel_ops::instruction::{InstructionKind, Writing};
use isel_ops::{Op, Role, Type};
use proc_macro2::TokenStream;
use std::collections::HashMap;

/// Many instructions differ only in their names, so rustc sees the rest once, as a constant.
pub fn table(program: &Program) -> TokenStream {
    let (machine, kinds) = (program.machine, kinds(program));
    let (mut numbers, mut constants) = (HashMap::new(), String::new());
    let entries = commas(machine.instructions.iter().enumerate().map(|(index, instruction)| {
        let written = instruction.syntax.opcode.as_ref().unwrap_or(&instruction.syntax.name);
        let name = machine.device.opcodes.get(&index).unwrap_or(&written.text);
        let next = numbers.len();
        let number = numbers
            .entry(nameless(machine, instruction, kinds[index]))
            .or_insert_with_key(|value| {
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
        OperandKind::Fixed { register, class } => {
            format!("OperandInfo::Fixed(Register({register}), Class({class}))")
        }
        OperandKind::Compound(_) => unreachable!("operands are flattened"),
        OperandKind::Label => "OperandInfo::Label".to_owned(),
    }
}

fn spell_roles(registers: &[(usize, Role)]) -> String {
    commas(
        registers.iter().map(|(register, role)| format!("(Register({register}), Role::{role:?})")),
    )
}

/// The implicit operands of an instruction with so many results, in the order in which a function has them.
fn unnamed(instruction: &Instruction, results: usize, keeps_flags: bool) -> Vec<(usize, Role)> {
    let written = instruction.results[..results].iter().zip(&instruction.writing).filter_map(
        |(kind, writing)| {
            let (register, is_read) = match *kind {
                OperandKind::Flags(register) => (register, keeps_flags),
                OperandKind::Fixed { register, .. } => {
                    (register, matches!(writing, Writing::Late | Writing::Early))
                }
                _ => return None,
            };
            Some((register, if is_read { Role::ImplicitDef } else { Role::Clobber }))
        },
    );
    let read = instruction.operands.iter().filter_map(|kind| match *kind {
        OperandKind::Flags(register) | OperandKind::Fixed { register, .. } => {
            Some((register, Role::ImplicitUse))
        }
        _ => None,
    });
    written.chain(read).chain(instruction.implicit.iter().copied()).collect()
}

/// The operand that is all that an instruction gives or does.
pub fn moved_operand(machine: &Machine, instruction: &Instruction) -> Option<usize> {
    let (Meaning::Stated(body), [OperandKind::Register { class: to, .. }]) =
        (&instruction.meaning, &instruction.results[..])
    else {
        return None;
    };
    let &[source] = &body.results[..] else { return None };
    let &OperandKind::Register { class: from, takes_slot: false } =
        instruction.operands.get(source)?
    else {
        return None;
    };
    let is_alone = instruction.effects.is_empty() && instruction.implicit.is_empty();
    (is_alone && machine.classes[from].bits == machine.classes[*to].bits).then_some(source)
}

/// What an operation does to control, or the first in its meaning that does anything.
fn control_of(machine: &Machine, op: Op) -> Option<InstructionKind> {
    Some(match op {
        Op::CALL_BEGIN | Op::CALL_END => InstructionKind::CallFrame,
        Op::CALL => InstructionKind::Call,
        Op::BRCOND => InstructionKind::Branch,
        Op::BR => InstructionKind::Jump,
        Op::BR_INDIRECT | Op::BR_TABLE => InstructionKind::IndirectJump,
        Op::TAIL_CALL => InstructionKind::TailCall,
        Op::RET => InstructionKind::Return,
        _ => {
            control_in(machine, &machine.operations[op.index().checked_sub(Op::GENERIC)?].meaning)?
        }
    })
}

fn control_in(machine: &Machine, meaning: &Meaning) -> Option<InstructionKind> {
    let Meaning::Stated(body) = meaning else { return None };
    body.terms.iter().find_map(|term| control_of(machine, term.kind.op()?))
}

/// A kind follows from the meaning, or else from a rule that ends in the instruction.
pub fn kinds(program: &Program) -> Vec<InstructionKind> {
    let machine = program.machine;
    let mut selected_for = vec![None; machine.instructions.len()];
    for rule in program.rules.iter().map(|lowered| &lowered.rule) {
        if let Some(&TermKind::Instruction { index, .. }) =
            rule.body.terms.last().map(|term| &term.kind)
        {
            let root = rule.body.terms[rule.root].kind.op();
            selected_for[index] =
                selected_for[index].or(root.and_then(|op| control_of(machine, op)));
        }
    }
    let kind = |(instruction, selected_for): (&Instruction, Option<InstructionKind>)| {
        let branches = instruction.effects.contains(&Effect::Branch);
        let known = control_in(machine, &instruction.meaning)
            .or(selected_for.filter(|_| matches!(instruction.meaning, Meaning::Opaque(_))));
        match known.filter(|kind| kind.is_terminator() == branches) {
            Some(kind) => kind,
            None if branches && instruction.operands.contains(&OperandKind::Label) => {
                InstructionKind::Branch
            }
            None if branches => InstructionKind::IndirectJump,
            None if instruction.effects.contains(&Effect::Call) => InstructionKind::Call,
            None if moved_operand(machine, instruction).is_some() => InstructionKind::Move,
            None => InstructionKind::Ordinary,
        }
    };
    machine.instructions.iter().zip(selected_for).map(kind).collect()
}

fn nameless(machine: &Machine, instruction: &Instruction, kind: InstructionKind) -> String {
    let flat = |kinds: &[OperandKind]| -> Vec<OperandKind> {
        kinds.iter().flat_map(|kind| machine.flattened(kind)).copied().collect()
    };
    let is_compound = instruction.syntax.is_compound;
    let count = if is_compound { 0 } else { instruction.results.len() };
    let [results, operands] = [&instruction.results[..count], &flat(&instruction.operands)]
        .map(|kinds| commas(kinds.iter().map(operand)));
    let writing = commas(instruction.writing[..count].iter().map(|&writing| match writing {
        Writing::Tied(operand) => {
            format!("Writing::Tied({})", flat(&instruction.operands[..operand as usize]).len())
        }
        _ => format!("Writing::{writing:?}"),
    }));
    let has_fixed_operands =
        instruction.operands.iter().any(|kind| matches!(kind, OperandKind::Fixed { .. }));
    let unnamed = [false, true]
        .map(|keeps_flags| spell_roles(&unnamed(instruction, count, keeps_flags)))
        .join("], &[");
    let loads = instruction.effects.iter().any(|effect| matches!(effect, Effect::Load(_)));
    let zeroes = option_text(instruction.zeroes.map(|class| format!("Class({class})")));
    let flags = option_text(instruction.flags.map(|op| format!("Op::from_index({})", op.index())));
    let implicit = spell_roles(&instruction.implicit);
    let accesses_memory = instruction.effects.iter().any(|&effect| effects::size(effect).is_some());
    let has_memory_operand = accesses_memory && !instruction.source.item.has("no_memory_operand");
    let is_float = |ty: &Type| ty.lane().is_float();
    let holds_floats = |types: &[Type]| !types.is_empty() && types.iter().all(is_float);
    let is_float = !accesses_memory
        && match &instruction.meaning {
            Meaning::Stated(body) => body.types.iter().any(|types| types.iter().all(is_float)),
            _ => (instruction.operands.iter().chain(&instruction.results))
                .any(|kind| matches!(kind, OperandKind::Register { class, .. } if holds_floats(&machine.classes[*class].types))),
        };
    let may_trap = match &instruction.meaning {
        Meaning::Stated(body) => body.terms.iter().any(|term| {
            matches!(term.kind, TermKind::Operation { op, .. }
                if machine.shape(op).traits.effect == isel_ops::signature::Effect::Traps)
        }),
        _ => instruction.operands.iter().any(|kind| matches!(kind, OperandKind::Register { .. })),
    };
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
            may_trap: {may_trap},
            is_float: {is_float},
            kind: InstructionKind::{kind:?},
            writing: &[{writing}],
            zeroes: {zeroes},
            flags: {flags},
            loads: {loads},
            has_fixed_operands: {has_fixed_operands},
            unnamed: [&[{unnamed}]],
            is_compound: {is_compound},
        }}"
    )
}
