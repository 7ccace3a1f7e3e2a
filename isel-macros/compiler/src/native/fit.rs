//! Whether a field has room for all that it may be given.

use crate::machine::Machine;
use crate::program::Program;
use crate::syntax::diagram::Room;
use isel_ops::describe::{Binding, Guard, Steps, TermKind};

/// The numbers that rules give an operand, as far as that shows without running their Rust.
#[derive(Clone, Default)]
pub struct Given {
    literals: Vec<i64>,
    /// Some rule passes on whatever constant it has matched.
    is_free: bool,
}

/// For each operand of each instruction.
pub fn given_numbers(program: &Program) -> Vec<Vec<Given>> {
    let instructions = program.machine.instructions.iter();
    let mut given: Vec<_> =
        instructions.map(|own| vec![Given::default(); own.operands.len()]).collect();
    for rule in program.rules.iter().map(|lowered| &lowered.rule) {
        let is_guarded = rule.guards.iter().any(|guard| matches!(guard, Guard::Rust(_)));
        for term in &rule.body.terms {
            let TermKind::Instruction { index, operands, .. } = &term.kind else { continue };
            for (given, &operand) in given[*index].iter_mut().zip(operands) {
                match rule.body.terms[operand].kind {
                    TermKind::Literal(number) => given.literals.push(number),
                    TermKind::Input { binding: Binding::Const, .. } => given.is_free |= !is_guarded,
                    _ => {}
                }
            }
        }
    }
    given
}

pub fn of_register(machine: &Machine, register: usize, room: Room) -> Option<String> {
    let name = machine.registers.name(register);
    match machine.registers[register].number {
        Some(number) if room.holds(number as i64) => None,
        Some(number) => Some(format!("`{name}`, whose number is {number},")),
        None => Some(format!("`{name}`, which `numbers` gives no number,")),
    }
}

/// What a transform or a condition in Rust leaves is checked when it is encoded.
pub fn of_immediate(
    machine: &Machine,
    field: usize,
    given: Option<&Given>,
    room: Room,
) -> Option<String> {
    let (field, transforms) = &machine.fields[field];
    if !transforms.is_empty() || field.predicate.is_some() {
        return None;
    }
    let least = i64::MIN >> (64 - field.ty.bits());
    let any = Steps { first: least, last: !least, step: 1 };
    let range = field.range.or(given.is_some_and(|given| given.is_free).then_some(any));
    let ends = range.into_iter().flat_map(|range @ Steps { first, last, step }| {
        let inward = [last - last.rem_euclid(step), first + (step - first.rem_euclid(step)) % step];
        inward
            .into_iter()
            .chain([inward[1].saturating_add(step)])
            .filter(move |&value| range.contains(value))
    });
    let mut values = ends.chain(given.into_iter().flat_map(|given| given.literals.iter().copied()));
    values
        .find(|&value| !room.holds(value))
        .map(|value| format!("`{}`, which can be {value},", field.name))
}
