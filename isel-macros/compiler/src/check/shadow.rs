//! Finds rules that can never fire.
//!
//! A rule's most general inputs have opaque values for its names, constants that equal no literal,
//! and no flag or feature beyond those that it asks for. Whatever unguarded rule takes one of these
//! takes all its special cases too, and so does one whose only guards are ranges that they are in. So a rule is dead exactly if earlier rules take them all.

use super::probe::{Probe, candidates};
use crate::diagnostics::Diagnostics;
use crate::forms::{self, Fold, Form};
use crate::lower::implied_features;
use crate::machine::Machine;
use crate::program::Program;
use crate::tree::Tree;
use isel_ops::describe::{Action, Guard, Rule, Steps, TermId, TermKind, combinations};
use std::collections::BTreeMap;

/// A rule with more general inputs than this counts as live.
const MAX_INPUTS: usize = 4096;

/// The most general inputs of a form.
pub fn general_inputs<'p>(
    program: &'p Program,
    form: &'p Form,
) -> impl Iterator<Item = Probe> + 'p {
    let (machine, rule) = (program.machine, &program.rules[form.rule].rule);
    let body = &rule.body;
    let features = implied_features(machine, rule);
    // The builder keeps a node for any rule that could take it with pure folds.
    let folds = if rule.action == Action::Select {
        forms::folds(machine, rule)
    } else {
        vec![Fold::Sole; body.terms.len()]
    };
    body.assignments().flat_map(move |types| {
        let options = |term: usize| match body.terms[term].matched {
            true => candidates(machine, body, term, &types, form.swapped.contains(&term)),
            false => vec![super::probe::ProbeNode::opaque(isel_ops::Type::VOID)],
        };
        let options: Vec<_> = (0..body.terms.len()).map(options).collect();
        let needed = |ty| {
            machine
                .classes
                .values
                .iter()
                .filter(|class| class.types.contains(&ty))
                .map(|class| class.features)
                .reduce(|a, b| a & b)
        };
        let matched_types = body
            .terms
            .iter()
            .filter(|term| term.matched)
            .filter_map(|term| needed(types[term.ty?]));
        let (features, folds) =
            (matched_types.fold(features, |all, more| all | more), folds.clone());
        combinations(options.iter().map(Vec::len).collect()).map(move |choice| {
            let nodes =
                choice.iter().zip(&options).map(|(&index, nodes)| nodes[index].clone()).collect();
            Probe { nodes, root: rule.root, features, folds: folds.clone() }
        })
    })
}

/// The ranges that a rule asks of its constants. Other guards are `None`.
pub fn ranges<'r>(
    machine: &'r Machine,
    rule: &'r Rule,
) -> impl Iterator<Item = Option<(TermId, Steps)>> {
    let is_literal = |term: TermId| matches!(rule.body.terms[term].kind, TermKind::Literal(_));
    let open = rule
        .guards
        .iter()
        .filter(move |guard| !matches!(guard, Guard::Fits { term, .. } if is_literal(*term)));
    let asks_alignment = rule.body.terms.iter().any(|term| term.matched && term.kind.is_aligned());
    asks_alignment.then_some(None).into_iter().chain(open.map(|guard| {
        let &Guard::Fits { term, field } = guard else { return None };
        let field = &machine.fields[field].0;
        Some((
            term,
            field.range.filter(|_| field.predicate.is_none() && rule.body.terms[term].matched)?,
        ))
    }))
}

/// Whether each constant that `form` takes in this input is within the ranges of another form.
fn fits(program: &Program, probe: &Probe, form: &Form, other: usize) -> bool {
    let (machine, places) = (program.machine, &program.forms[other].places);
    ranges(machine, &program.rule_of(other).rule).flatten().all(|(term, outer)| {
        // The nodes of a general input have the numbers of its terms.
        let Some(node) = places[term].and_then(|path| probe.at(program, path)) else {
            return false;
        };
        let is_within = |(term, inner): (TermId, Steps)| {
            term == node
                && outer.first <= inner.first
                && inner.last <= outer.last
                && inner.step % outer.step == 0
        };
        match probe.nodes[node].value {
            Some(value) => outer.contains(value),
            None => ranges(machine, &program.rules[form.rule].rule).flatten().any(is_within),
        }
    })
}

/// The earlier rules that together take all inputs of a form, if there are such.
fn coverers(program: &Program, decidable: &Tree, form: &Form) -> Option<Vec<usize>> {
    let (mut rules, lowered) = (Vec::new(), &program.rules[form.rule]);
    let is_combine = lowered.rule.action == Action::Combine;
    // Nothing is gained by leaving out a shared combine, unless it has no input.
    if is_combine && lowered.is_shared() {
        return lowered.rule.body.assignments().next().is_none().then_some(rules);
    }
    for (count, probe) in general_inputs(program, form).enumerate() {
        let covers = |other: usize| {
            program.forms[other].rule < form.rule
                && program.combines(other) == is_combine
                && program.novelties[program.forms[other].rule].iter().all(|it| it.takers.is_none())
                && probe.allows_folds(program, other)
                && fits(program, &probe, form, other)
        };
        rules.push(
            program.forms
                [probe.first_match(program, decidable, covers).filter(|_| count < MAX_INPUTS)?]
            .rule,
        );
    }
    Some(rules)
}

/// Gives the dead rules. An alternative of a fragment may be dead, and so may a shared expansion;
/// a written rule whose alternatives all are is an error.
pub fn find_dead(program: &Program, decidable: &Tree, diagnostics: &mut Diagnostics) -> Vec<bool> {
    let mut covered: Vec<Option<Vec<usize>>> = vec![Some(Vec::new()); program.rules.len()];
    for form in &program.forms {
        covered[form.rule] = covered[form.rule]
            .take()
            .and_then(|earlier| Some([earlier, coverers(program, decidable, form)?].concat()));
    }
    let mut written: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (rank, lowered) in
        program.rules.iter().enumerate().filter(|(_, lowered)| !lowered.is_shared())
    {
        written.entry(lowered.written).or_default().push(rank);
    }
    for ranks in written.values() {
        let Some(coverers) =
            ranks.iter().map(|&rank| covered[rank].clone()).collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        let mut coverers = coverers.concat();
        coverers.sort_unstable();
        coverers.dedup_by_key(|rank| program.rules[*rank].written);
        let lowered = &program.rules[ranks[0]];
        let names: Vec<String> =
            coverers.iter().map(|&rank| format!("`{}`", program.rules[rank].rule.name)).collect();
        let verb =
            if names.len() == 1 { "ranks first and takes" } else { "rank first and together take" };
        let mut problem = lowered.problem(match names.is_empty() {
            true => {
                format!("`{}` can never fire: no types suit all of its conversions", lowered.name)
            }
            false => format!(
                "`{}` can never fire: {} {verb} all that it matches; remove it, or give it a higher `#[priority]`",
                lowered.name,
                names.join(", ")
            ),
        });
        for other in
            coverers.iter().map(|&rank| &program.rules[rank]).filter(|other| !other.is_shared())
        {
            problem = problem
                .note(other.name.span, format!("`{}` covers `{}`", other.name, lowered.name));
        }
        diagnostics.report(problem);
    }
    covered.iter().map(Option::is_some).collect()
}
