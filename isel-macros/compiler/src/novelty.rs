//! The operations that a combine brings in, and where a target is ready for them.

use crate::lower::{Lowered, implied_features};
use crate::machine::Machine;
use isel_ops::describe::{Action, Binding, Novelty, Rule, TermId, TermKind};
use isel_ops::{Features, Op, Type};
use std::collections::HashMap;

/// A target's own rules and expansions that take an operation on any operands, by that operation.
pub struct Takers<'r> {
    machine: &'r Machine<'r>,
    by_root: HashMap<Op, Vec<&'r Rule>>,
}

impl<'r> Takers<'r> {
    pub fn new(machine: &'r Machine<'r>, rules: &'r [Lowered]) -> Self {
        let mut by_root: HashMap<Op, Vec<&Rule>> = HashMap::new();
        for Lowered { rule, .. } in rules.iter().filter(|lowered| !lowered.is_shared()) {
            let root = &rule.body.terms[rule.root].kind;
            let is_leaf =
                |&term: &TermId| matches!(rule.body.terms[term].kind, TermKind::Input { .. });
            let is_call = rule.body.terms.iter().any(|term| term.kind == TermKind::Library);
            if let Some(op) = root.op()
                && matches!(rule.action, Action::Select | Action::Expand)
                && root.inputs().iter().all(is_leaf)
                && !is_call
            {
                by_root.entry(op).or_default().push(rule);
            }
        }
        Takers { machine, by_root }
    }

    /// The operations of a combine's result that its pattern lacks.
    pub fn novelties(&self, lowered: &Lowered) -> Vec<Novelty> {
        let (rule, terms) = (&lowered.rule, &lowered.rule.body.terms);
        let is_old = |op| terms.iter().any(|term| term.matched && term.kind.op() == Some(op));
        // A rotation, or a funnel shift to the right, is never dearer than another funnel shift.
        let is_funnel = is_old(Op::FSHL) || is_old(Op::FSHR);
        let novelty = |term: TermId| {
            let op = terms[term].kind.op().filter(|&op| op != Op::SPLAT && !is_old(op))?;
            let is_scalar = rule.body.types_of(term).iter().all(|ty| !ty.is_vector());
            let is_cheap = is_resize(op) || (is_scalar && (is_basic(op) || is_funnel));
            let is_optional = lowered.is_shared() && !is_cheap;
            Some(Novelty { term, takers: is_optional.then(|| self.takers(rule, term, op)) })
        };
        (0..terms.len()).filter(|_| rule.action == Action::Combine).filter_map(novelty).collect()
    }

    /// Each type at which the target takes a term of a result, with the least features for that.
    fn takers(&self, combine: &Rule, term: TermId, op: Op) -> Vec<(Type, Features)> {
        let TermKind::Operation { operands, attributes, .. } = &combine.body.terms[term].kind
        else {
            return Vec::new();
        };
        let is_value = |rule: &Rule, term: TermId| {
            !matches!(
                rule.body.terms[term].kind,
                TermKind::Input { binding: Binding::Const, .. }
                    | TermKind::Literal(_)
                    | TermKind::Transform(_)
            )
        };
        let suits = |rule: &&&Rule| {
            matches!(&rule.body.terms[rule.root].kind, TermKind::Operation { operands: own, attributes: taken, .. }
                if taken.narrow == attributes.narrow
                    && own.iter().zip(operands).all(|(&own, &made)| is_value(rule, own) || !is_value(combine, made)))
        };
        let mut takers: Vec<(Type, Features)> = Vec::new();
        for rule in self.by_root.get(&op).into_iter().flatten().filter(suits) {
            let features = implied_features(self.machine, rule);
            let types = rule.body.types_of(rule.root).iter();
            for &ty in types.filter(|ty| combine.body.types_of(term).contains(ty)) {
                match takers.iter_mut().find(|taker| taker.0 == ty) {
                    Some(taker) if taker.1.contains(features) => taker.1 = features,
                    Some(_) => {}
                    None => takers.push((ty, features)),
                }
            }
        }
        takers
    }
}

/// What is cheap on every machine.
fn is_basic(op: Op) -> bool {
    matches!(op, Op::ADD | Op::SUB | Op::AND | Op::OR | Op::XOR | Op::SHL | Op::SRL | Op::SRA)
}

fn is_resize(op: Op) -> bool {
    matches!(op, Op::ZEXT | Op::SEXT | Op::ANYEXT | Op::TRUNC)
}
