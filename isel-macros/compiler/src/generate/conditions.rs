//! What must still hold of a form once its tests have passed.

use super::terms::{Reader, hook_text};
use crate::forms::{Fold, Path};
use crate::program::Program;
use crate::spell::{op_path, type_name};
use isel_ops::describe::Novelty;
use isel_ops::describe::{Call, Guard, HookId, Steps, TermId};
use isel_ops::{Features, Flags, Op, Type};
use std::iter::successors;

pub enum Condition<'p> {
    /// The bits of one word of features.
    Features(usize, u128),
    Same(Path, Path),
    SameType(Path, Path),
    /// The flags must be set, or for `false`, clear.
    Flags(Path, Flags, bool),
    Aligned(Path),
    Fold(Path, Fold),
    Guard(&'p Call),
    /// A number, cut to this many bits, is in the range of an immediate.
    InRange(TermId, u32, Steps),
    /// The same, for an immediate's condition in Rust.
    Encodable(TermId, u32, HookId),
    Novel(&'p Novelty),
}

/// A form's conditions, the cheapest first.
pub fn conditions<'p>(program: &'p Program, index: usize, folds: bool) -> Vec<Condition<'p>> {
    let (form, rule) = (&program.forms[index], &program.rule_of(index).rule);
    let mut all = Vec::new();
    all.extend(rule.features.words().map(|(word, bits)| Condition::Features(word, bits)));
    all.extend(form.same.iter().map(|&(a, b)| Condition::Same(a, b)));
    all.extend(form.same_type.iter().map(|&(a, b)| Condition::SameType(a, b)));
    all.extend(form.flags.iter().map(|&(path, flags, set)| Condition::Flags(path, flags, set)));
    let placed = rule.body.terms.iter().zip(&form.places);
    let aligned = placed.filter_map(|(term, &place)| place.filter(|_| term.kind.is_aligned()));
    all.extend(aligned.map(Condition::Aligned));
    // Operands come before their users, so a node is near if one that is folded below it is.
    let parent = |&path: &Path| program.paths.hop(path).map(|hop| hop.parent);
    let is_implied = |&(path, fold): &(Path, Fold)| {
        let is_below = |other: &Path| successors(parent(other), parent).any(|up| up == path);
        fold == Fold::Near && form.folds.iter().any(|other| is_below(&other.0))
    };
    let asked = form.folds.iter().filter(|fold| folds && !is_implied(fold));
    all.extend(asked.map(|&(path, fold)| Condition::Fold(path, fold)));
    for guard in &rule.guards {
        match *guard {
            Guard::Rust(ref call) => all.push(Condition::Guard(call)),
            Guard::Fits { term, field } => {
                let field = &program.machine.fields[field].0;
                let bits = field.ty.bits();
                all.extend(field.range.map(|steps| Condition::InRange(term, bits, steps)));
                all.extend(field.predicate.map(|hook| Condition::Encodable(term, bits, hook)));
            }
        }
    }
    all.extend(program.novelties[form.rule].iter().map(Condition::Novel));
    all
}

impl Condition<'_> {
    /// An expression that asks the matcher `m`. `at` gives the variable of a node.
    pub fn spell(&self, program: &Program, form: usize, at: &dyn Fn(Path) -> String) -> String {
        let places = &program.forms[form].places;
        let node = |term: TermId| at(places[term].unwrap_or(0));
        let reader = Reader { rule: &program.rule_of(form).rule, node: &node, root_type: None };
        match *self {
            Condition::Features(word, bits) => format!("m.has_features({word}, {bits})"),
            Condition::Same(a, b) => format!("{} == {}", at(a), at(b)),
            Condition::SameType(a, b) => format!("m.ty({}) == m.ty({})", at(a), at(b)),
            Condition::Flags(path, flags, set) => {
                let not = if set { "" } else { "!" };
                format!("{not}m.has_flags({}, {})", at(path), flags.to_raw())
            }
            Condition::Aligned(path) => format!("m.is_aligned({})", at(path)),
            Condition::Fold(path, Fold::Free | Fold::Near) => format!("m.is_near({})", at(path)),
            Condition::Fold(path, Fold::Sole) => format!("m.is_sole({})", at(path)),
            Condition::Fold(path, Fold::Unshared) => format!("m.is_unshared({})", at(path)),
            Condition::Fold(path, Fold::Moved) => format!("m.can_move({}, {})", at(path), at(0)),
            Condition::Novel(Novelty { term, takers }) => {
                let op = reader.rule.body.terms[*term].kind.op().unwrap_or(Op::CONST);
                let (op, ty) = (op_path(program.machine, op), reader.ty(*term));
                let arm = |&(ty, features): &(Type, Features)| {
                    let words = features.words();
                    let tests =
                        words.map(|(word, bits)| format!("m.has_features({word}, {bits}) &&"));
                    format!("{} => {} true,", type_name(ty), tests.collect::<String>())
                };
                let is_taken = takers.as_ref().map_or(String::new(), |takers| {
                    let arms: String = takers.iter().map(arm).collect();
                    format!("(match {ty} {{ {arms} _ => false }}) &&")
                });
                format!("{is_taken} !m.is_expanding({op}, {ty})")
            }
            Condition::Guard(call) => format!("{} != 0", reader.call(call)),
            Condition::InRange(term, bits, Steps { first, last, step }) => {
                format!("in_steps({}, {bits}, {first}, {last}, {step})", reader.number(term))
            }
            Condition::Encodable(term, bits, hook) => {
                let (hook, number) = (hook_text(hook), reader.number(term));
                format!("{hook}(&[Argument::Const(Const::new({number}, {bits}))]) != 0")
            }
        }
    }
}
