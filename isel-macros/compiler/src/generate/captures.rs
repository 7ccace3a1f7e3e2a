//! The nodes that a matcher hands to a rule's result.

use super::terms::type_source;
use isel_ops::describe::{Action, Binding, Origin, Rule, TermId, TermKind};

pub struct Captures {
    /// Terms of the pattern.
    pub terms: Vec<TermId>,
    /// This many of them, from the first, must be in registers.
    pub registers: usize,
    /// Terms of the result that other rules select. Their nodes follow the captured ones.
    pub made: Vec<TermId>,
}

fn add(list: &mut Vec<TermId>, term: TermId) {
    if !list.contains(&term) {
        list.push(term);
    }
}

/// The node that holds a term's value: a constant that is put in a register is that constant.
pub fn holder(rule: &Rule, term: TermId) -> TermId {
    if let TermKind::Materialized(constant) = rule.body.terms[term].kind { constant } else { term }
}

/// Whether a term is a value of the DAG, as opposed to an immediate or a machine value.
pub fn is_value(rule: &Rule, term: TermId) -> bool {
    use TermKind::*;
    matches!(
        rule.body.terms[term].kind,
        Input { binding: Binding::Value, .. } | Operation { .. } | Materialized(_)
    )
}

/// The values that a rule gives: for its root, and for the operations that are joint with that.
pub fn given(rule: &Rule) -> impl Iterator<Item = TermId> {
    rule.body.results.iter().copied().chain(rule.joint.iter().map(|member| member.1))
}

impl Captures {
    pub fn of(rule: &Rule) -> Captures {
        let body = &rule.body;
        let built = || (0..body.terms.len()).filter(|&term| !body.terms[term].matched);
        let (mut terms, mut made) = (Vec::new(), Vec::new());
        if rule.origin == Origin::AnyWidth {
            // The legalizer passes the operands, in order.
            return Captures { terms: body.terms[rule.root].kind.inputs(), registers: 0, made };
        }
        if rule.action == Action::Select {
            let is_machine = |&term: &TermId| body.terms[term].ty.is_none();
            let operands = built()
                .filter(is_machine)
                .flat_map(|term| body.terms[term].kind.inputs())
                .chain(given(rule));
            for value in
                operands.filter(|&term| is_value(rule, term)).map(|term| holder(rule, term))
            {
                add(if body.terms[value].matched { &mut terms } else { &mut made }, value);
            }
        }
        let registers = terms.len();
        let mut read: Vec<TermId> = given(rule).collect();
        for term in built() {
            let kind = &body.terms[term].kind;
            read.extend(
                kind.inputs()
                    .into_iter()
                    .flat_map(|input| [Some(input), type_source(rule, input)])
                    .flatten(),
            );
            read.extend(type_source(rule, term));
            read.extend(if let TermKind::Instruction { access, .. } = kind {
                *access
            } else {
                None
            });
        }
        read.into_iter()
            .filter(|&term| body.terms[term].matched)
            .for_each(|term| add(&mut terms, term));
        Captures { terms, registers, made }
    }

    pub fn position(&self, term: TermId) -> usize {
        self.terms.iter().chain(&self.made).position(|&captured| captured == term).unwrap_or(0)
    }
}
