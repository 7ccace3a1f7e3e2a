//! What several commands ask of a rule.

use anyhow::{Result, ensure};
use isel_core::__private::Tables;
use isel_core::{Op, Target};
use isel_ops::describe::{Binding, Place, Rule, TermKind};
use isel_ops::signature::Signature;

pub fn signature(target: &Target, op: Op) -> &'static Signature {
    let own = || &Tables::of(target).operations[op.index() - Op::GENERIC].signature;
    op.signature().unwrap_or_else(own)
}

/// The operation of a pattern's term; `None` if it matches anything.
pub fn op_of(kind: &TermKind) -> Option<Op> {
    match kind {
        TermKind::Operation { op, .. } => Some(*op),
        TermKind::Literal(_) | TermKind::Input { binding: Binding::Const, .. } => Some(Op::CONST),
        TermKind::Input { binding: Binding::Symbol, .. } => Some(Op::SYMBOL),
        TermKind::Input { binding: Binding::Slot, .. } => Some(Op::SLOT),
        TermKind::Undefined => Some(Op::UNDEF),
        _ => None,
    }
}

pub fn root_op(rule: &Rule) -> Op {
    op_of(&rule.body.terms[rule.root].kind).expect("no pattern is a bare value")
}

/// The values of a family, which are part of a name, may span lines.
pub fn compact(name: &str) -> String {
    name.split_whitespace().collect()
}

pub fn name(rule: &Rule) -> String {
    compact(&rule.name)
}

/// The name without the number of its alternative.
pub fn instance(rule: &Rule) -> String {
    compact(rule.name.rsplit_once('#').map_or(&rule.name, |parts| parts.0))
}

pub fn place(target: &Target, place: Place) -> String {
    target.description().spell_place(place)
}

/// The rules that a name means: all instances of a family, one of them, or one alternative.
pub fn named(target: &Target, wanted: &str) -> Result<Vec<usize>> {
    let is_meant = |rule: &Rule| {
        name(rule)
            .strip_prefix(wanted)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['[', '#']))
    };
    let all = &target.description().rules;
    let found: Vec<usize> = (0..all.len()).filter(|&index| is_meant(&all[index])).collect();
    let own = target.name();
    ensure!(
        !found.is_empty(),
        "{own} has no rule `{wanted}`; `isel rules --target {own}` lists them"
    );
    Ok(found)
}
