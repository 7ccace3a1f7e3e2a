//! A target's encodings: resolved, checked, and completed by what follows from the meanings.

mod arm;
mod complete;
mod fit;
pub mod moves;
pub mod traits;

use crate::diagnostics::{Diagnostics, Outcome, Problem, counted, fail};
use crate::machine::{Callee, Machine, Namespace, OperandKind, Source, bounded, sources};
use crate::program::Program;
use crate::syntax::encoding::{Fixup, Format};
use crate::syntax::{self, ItemKind, Name, Set};
use arm::Encoded;
use isel_ops::Features;
use isel_ops::native::Step;

pub struct Native<'s> {
    codes: Namespace<Namespace<i64>>,
    /// Each with its set.
    formats: Namespace<(usize, &'s Format)>,
    /// Each with the relocations that it serves.
    pub fixups: Namespace<(&'s Fixup, Vec<usize>)>,
    pub steps: Vec<DeclaredStep<'s>>,
    /// The code of each instruction that has an encoding, and then of each step.
    pub arms: Vec<Option<String>>,
}

pub struct DeclaredStep<'s> {
    source: Source<'s>,
    syntax: &'s syntax::Instruction,
    pub step: Step,
    pub operands: Vec<OperandKind>,
    pub features: Features,
}

impl<'s> Native<'s> {
    /// `None` for a target without a `native` block. Under construction, its encodings are only checked.
    pub fn new(
        program: &Program<'s>,
        sets: &'s [Set],
        target: &Name,
        under_construction: bool,
        diagnostics: &mut Diagnostics,
    ) -> Option<Native<'s>> {
        let machine = program.machine;
        let has_block = sources(sets).any(|source| matches!(source.item.kind, ItemKind::Native(_)));
        let first = machine.instructions.iter().find_map(|it| it.syntax.encoding.as_ref());
        if !has_block && (first.is_none() || !under_construction) {
            let message = "a target with encodings needs a block `native { ... }`";
            diagnostics.take(first.map_or(Ok(()), |first| fail(first.1, message)));
            return None;
        }
        let mut native = Native {
            codes: Namespace::new("table of codes"),
            formats: Namespace::new("format"),
            fixups: Namespace::new("fixup"),
            steps: Vec::new(),
            arms: Vec::new(),
        };
        let mut take = |source: Source, outcome: Outcome<()>| {
            diagnostics.take(
                outcome.map_err(|problem| problem.in_instance(source.item.instance.as_ref())),
            );
        };
        sources(sets).for_each(|source| take(source, native.declare(machine, source)));

        let given = fit::given_numbers(program);
        let instructions = machine.instructions.iter().enumerate().map(|(index, own)| Encoded {
            is_step: false,
            source: own.source,
            syntax: own.syntax,
            results: &own.results,
            operands: &own.operands,
            writing: &own.writing,
            given: &given[index],
        });
        let steps = native.steps.iter().map(|own| Encoded {
            is_step: true,
            source: own.source,
            syntax: own.syntax,
            results: &[],
            operands: &own.operands,
            writing: &[],
            given: &[],
        });
        let (mut arms, mut uses) = (Vec::new(), Vec::new());
        for encoded in instructions.chain(steps) {
            let (code, used) =
                arm::generate(machine, &native, &encoded).unwrap_or_else(|problem| {
                    take(encoded.source, Err(problem));
                    (Some(String::new()), Vec::new())
                });
            arms.push(code);
            uses.push(used);
        }
        native.arms = arms;
        for (index, instruction) in machine.instructions.iter().enumerate() {
            take(instruction.source, complete::ends(machine, &uses, index));
            take(instruction.source, traits::flip(machine, instruction).map(drop));
        }
        if has_block && !diagnostics.has_failed() {
            complete::check(program, &native, sets, target, under_construction, diagnostics);
        }
        has_block.then_some(native)
    }

    fn declare(&mut self, machine: &Machine<'s>, source: Source<'s>) -> Outcome<()> {
        match &source.item.kind {
            ItemKind::Codes(codes) => {
                let mut members = Namespace::new("code");
                let declared = codes
                    .members
                    .iter()
                    .try_for_each(|(key, code)| members.declare(key, code.value as i64).map(drop));
                self.codes.declare(&codes.name, members).and(declared)
            }
            ItemKind::Format(format) => match machine.callees.find(&format.name.text) {
                Some(other) if matches!(machine.callees[other], Callee::Instruction(_)) => Err(
                    crate::machine::declared_twice(&format.name, machine.callees.names[other].span),
                ),
                _ => self.formats.declare(&format.name, (source.set, format)).map(drop),
            },
            ItemKind::Fixup(fixup) => {
                let relocation = |name: &Name| {
                    let known = machine.relocations.iter().map(|own| own.name.text.as_str());
                    let found = known.clone().position(|own| own == name.text);
                    found.ok_or_else(|| machine.broken.unknown("relocation", name, known))
                };
                let serves: Outcome<Vec<_>> = fixup.serves.iter().map(relocation).collect();
                self.fixups.declare(&fixup.name, (fixup, serves.clone().unwrap_or_default()))?;
                bounded(fixup.elf, 0..=u32::MAX).and(serves).map(drop)
            }
            ItemKind::Step(syntax) => {
                declare_step(machine, source, syntax).map(|step| self.steps.push(step))
            }
            _ => Ok(()),
        }
    }
}

fn declare_step<'s>(
    machine: &Machine,
    source: Source<'s>,
    syntax: &'s syntax::Instruction,
) -> Outcome<DeclaredStep<'s>> {
    let name = &syntax.name;
    let Some(&(_, step, shapes)) = Step::NAMED.iter().find(|named| named.0 == name.text) else {
        return Err(machine.broken.unknown("step", name, Step::NAMED.iter().map(|named| named.0)));
    };
    let operands = syntax
        .operands
        .iter()
        .map(|operand| machine.operand_kind(&operand.kind, operand.takes_slot));
    let operands: Vec<_> = operands.collect::<Outcome<_>>()?;
    let letter = |kind: &OperandKind| match kind {
        OperandKind::Register { takes_slot: false, .. } => 'r',
        OperandKind::Immediate(_) => 'n',
        _ => '?',
    };
    if !shapes.contains(&operands.iter().map(letter).collect::<String>().as_str()) {
        let word = |letter| if letter == 'r' { "class" } else { "immediate" };
        let spell =
            |shape: &&str| format!("({})", shape.chars().map(word).collect::<Vec<_>>().join(", "));
        let wanted = shapes.iter().map(spell).collect::<Vec<_>>().join(" or ");
        let message = format!(
            "the step `{name}` takes {wanted}, and this has {}",
            counted(operands.len(), "operand")
        );
        return Err(Problem::new(name.span, message));
    }
    Ok(DeclaredStep { source, syntax, step, operands, features: machine.features_of(source.item)? })
}
