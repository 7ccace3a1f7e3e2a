//! Checks that the encodings lack nothing that a function may need.

use super::Native;
use super::moves::{Purpose, Template, templates};
use crate::diagnostics::{Diagnostics, Outcome, Problem, Severity, fail};
use crate::machine::{Machine, sources};
use crate::program::Program;
use crate::syntax::{ItemKind, Name, Set};
use isel_ops::describe::TermKind;
use isel_ops::instruction::InstructionKind;
use isel_ops::native::Step;
use isel_ops::{Features, Type};

const REQUIRED_SETTINGS: [&str; 5] =
    ["elf_machine", "dwarf", "return_address", "frame_pointer", "scratch"];

/// No instruction may be part of its own sequence. `uses` has the members of each.
pub fn ends(machine: &Machine, uses: &[Vec<usize>], index: usize) -> Outcome<()> {
    let (mut reached, mut next) = (uses[index].clone(), 0);
    while let Some(&member) = reached.get(next) {
        if member == index {
            let name = &machine.instructions[index].syntax.name;
            return fail(name.span, format!("the encoding of `{name}` contains itself"));
        }
        let new: Vec<usize> =
            uses[member].iter().copied().filter(|own| !reached.contains(own)).collect();
        reached.extend(new);
        next += 1;
    }
    Ok(())
}

pub fn check(
    program: &Program,
    native: &Native,
    sets: &[Set],
    target: &Name,
    under_construction: bool,
    diagnostics: &mut Diagnostics,
) {
    let machine = program.machine;
    let settings = sources(sets).filter_map(|source| {
        if let ItemKind::Native(own) = &source.item.kind { Some(own) } else { None }
    });
    let words: Vec<&str> = settings.flatten().map(|setting| setting.word.text.as_str()).collect();
    let settings = REQUIRED_SETTINGS
        .iter()
        .filter(|word| !words.contains(word))
        .map(|word| format!("`{word}` in `native`"));
    let steps =
        Step::REQUIRED.iter().filter(|&&step| native.steps.iter().all(|own| own.step != step));
    let stack = machine.stack.is_none().then(|| "a `stack`".to_owned());
    let lacking: Vec<String> = settings
        .chain(steps.map(|step| format!("the step `{}`", step.name())))
        .chain(stack)
        .collect();
    if !lacking.is_empty() {
        diagnostics.report(Problem::new(
            target.span,
            format!("a target with encodings needs {}", lacking.join(", and ")),
        ));
    }
    let severity = if under_construction { Severity::Warning } else { Severity::Error };
    for problem in unencoded(program, native).chain(immovable(machine)) {
        diagnostics.report(problem.with(severity));
    }
}

fn unencoded<'p>(program: &'p Program, native: &'p Native) -> impl Iterator<Item = Problem> + 'p {
    let (machine, kinds) = (program.machine, crate::generate::kinds(program));
    let mut selected_by = vec![None; machine.instructions.len()];
    for (lowered, _) in program.rules.iter().zip(&program.dead).filter(|(_, dead)| !**dead) {
        for term in &lowered.rule.body.terms {
            if let TermKind::Instruction { index, .. } = term.kind {
                selected_by[index].get_or_insert(&lowered.name);
            }
        }
    }
    machine.instructions.iter().enumerate().filter_map(move |(index, own)| {
        let needs_none = own.syntax.is_compound || kinds[index] == InstructionKind::CallFrame || own.source.item.has("llc_only");
        let (name, _) = (&own.syntax.name, selected_by[index].filter(|_| !needs_none && native.arms[index].is_none())?);
        let message = format!("`{name}` can be selected, but has no encoding; add `encodes`, or `#[llc_only]` if no rule takes it with the feature `native`");
        Some(Problem::new(name.span, message).in_instance(own.source.item.instance.as_ref()))
    })
}

/// A class is served by the instructions of any class that has its registers, or those that they are the only part of.
fn immovable<'m>(machine: &'m Machine) -> impl Iterator<Item = Problem> + 'm {
    let purposes = [
        ("moved", Purpose::Move, "x"),
        ("spilled", Purpose::Spill, "store(x, address)"),
        ("reloaded", Purpose::Reload, "load(address)"),
    ];
    let found = purposes.map(|purpose| templates(machine, purpose.1));
    let always = machine
        .reserved
        .iter()
        .filter(|list| list.0 == Features::NONE)
        .flat_map(|list| list.1.iter().copied());
    let reserved: Vec<usize> = always.chain(machine.stack.map(|stack| stack.0)).collect();
    machine.classes.values.iter().zip(&machine.classes.names).filter_map(move |(class, name)| {
        if class.tuple.is_some() || class.types == [Type::FLAGS] {
            return None;
        } else if class.order.is_empty() {
            return Some(Problem::new(name.span, format!("`{name}` lists no registers, so none can be allocated")));
        }
        let is_allocated = |&&register: &&usize| {
            machine.registers[register].value.is_none() && reserved.iter().all(|&other| !machine.registers_overlap(register, other))
        };
        let serves = |own: &Template| {
            own.classes.iter().map(|&other| &machine.classes[other]).all(|other| {
                let has = |&register: &usize| other.order.iter().any(|&whole| machine.stands_for(whole, register));
                other.bits >= class.bits && class.order.iter().filter(is_allocated).all(has)
            })
        };
        let (lacking, _) = purposes.iter().zip(&found).find(|(_, templates)| !templates.iter().any(serves))?;
        let (verb, meaning) = (lacking.0, lacking.2);
        let message = format!("`{name}` cannot be {verb}: no instruction with an encoding means just `{meaning}` for its registers");
        class.order.iter().any(|register| is_allocated(&register)).then(|| Problem::new(name.span, message))
    })
}
