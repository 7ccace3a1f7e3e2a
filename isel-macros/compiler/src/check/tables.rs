//! Checks that a jump table is read by a rule that is written for its kind.

use super::coverage::forms_of;
use crate::diagnostics::Diagnostics;
use crate::program::Program;
use crate::tree::Tree;
use isel_ops::describe::{Action, Meaning, TermKind};
use isel_ops::{Features, Op};

/// A rule is tested and proved for the kind that its own features give.
pub fn check(program: &Program, unguarded: &Tree, diagnostics: &mut Diagnostics) {
    let machine = program.machine;
    let kind_with = |features: Features| {
        machine.jump_tables.iter().find(|kind| features.contains(kind.tables.features))
    };
    let reads_any_kind = |kind: &TermKind| {
        matches!(*kind, TermKind::Instruction { index, .. }
            if matches!(&machine.instructions[index].meaning, Meaning::Stated(body)
                if body.terms.iter().any(|term| term.kind.op() == Some(Op::BR_TABLE))))
    };
    let cpus = machine
        .cpus
        .values
        .iter()
        .copied()
        .chain(machine.cpus.values.is_empty().then_some(Features::NONE));
    for features in
        cpus.flat_map(|cpu| machine.jump_tables.iter().map(move |kind| cpu | kind.tables.features))
    {
        for probe in forms_of(machine, Op::BR_TABLE, features) {
            let Some(form) = probe.first_match(program, unguarded, |_| true) else { continue };
            let lowered = program.rule_of(form);
            if let (Some(actual), Some(assumed)) =
                (kind_with(features), kind_with(lowered.rule.features))
                && actual.kind != assumed.kind
                && lowered.rule.action == Action::Select
                && !lowered.rule.body.terms.iter().any(|term| reads_any_kind(&term.kind))
            {
                let features = machine.feature_names(actual.tables.features);
                diagnostics.report(lowered.problem(format!(
                    "`{}` reads tables of the kind \"{}\", but would also get those of the kind \"{}\"; put a rule with `#[feature({features})]` before it",
                    lowered.name, assumed.kind, actual.kind
                )));
            }
        }
    }
}
