//! Finds combines that undo each other.
//!
//! Each operation in a combine's result is tried on the combines, with the values of the pattern as
//! leaves that nothing can look into. A way back to the start consumes no input, so it never ends.

use super::probe::{Probe, ProbeNode, candidates};
use crate::diagnostics::Diagnostics;
use crate::program::Program;
use crate::tree::Tree;
use isel_ops::Features;
use isel_ops::describe::{Action, Guard, Rule, TermKind};
use std::collections::BTreeSet;

pub fn check(program: &Program, diagnostics: &mut Diagnostics) {
    let combines = (0..program.rules.len())
        .filter(|&rank| program.rules[rank].rule.action == Action::Combine && !program.dead[rank]);
    let combines: Vec<usize> = combines.collect();
    // A test of this project checks the shared ones, which spares each build that.
    if combines.iter().all(|&rank| program.rules[rank].is_shared()) && !cfg!(test) {
        return;
    }
    let (tree, mut reported) = (program.combine_tree(), BTreeSet::new());
    let mut successors = vec![None; program.rules.len()];
    for &start in combines.iter().filter(|&&rank| cfg!(test) || !program.rules[rank].is_shared()) {
        let mut search = Search { program, tree: &tree, successors: &mut successors };
        let Some(cycle) = search.way_back(vec![start], &mut BTreeSet::new()) else { continue };
        if cycle.iter().any(|&rank| reported.contains(&program.rules[rank].written)) {
            continue;
        }
        reported.extend(cycle.iter().map(|&rank| program.rules[rank].written));
        let (first, others) = (&program.rules[start], &cycle[1..]);
        let names: Vec<_> =
            others.iter().map(|&it| format!("`{}`", program.rules[it].name)).collect();
        let mut problem = first.problem(match others {
            [] => format!("`{}` matches its own result, so it would never end", first.name),
            _ => format!(
                "`{}` is undone by {}, so they would never end",
                first.name,
                names.join(" and ")
            ),
        });
        for other in others.iter().map(|&rank| &program.rules[rank]).filter(|it| !it.is_shared()) {
            problem = problem.note(other.name.span, format!("`{}` is declared here", other.name));
        }
        diagnostics.report(problem);
    }
}

struct Search<'a> {
    program: &'a Program<'a>,
    tree: &'a Tree,
    successors: &'a mut [Option<BTreeSet<usize>>],
}

impl Search<'_> {
    fn way_back(&mut self, way: Vec<usize>, seen: &mut BTreeSet<usize>) -> Option<Vec<usize>> {
        let (last, program, tree) = (way[way.len() - 1], self.program, self.tree);
        let next = self.successors[last].get_or_insert_with(|| takers(program, tree, last)).clone();
        if next.contains(&way[0]) {
            return Some(way);
        }
        next.into_iter().find_map(|rank| {
            seen.insert(rank).then(|| self.way_back([&way[..], &[rank]].concat(), seen))?
        })
    }
}

/// The combines that take an operation in the result of another.
fn takers(program: &Program, tree: &Tree, rank: usize) -> BTreeSet<usize> {
    let (body, mut found) = (&program.rules[rank].rule.body, BTreeSet::new());
    for types in body.assignments() {
        let node = |term: usize| -> ProbeNode {
            candidates(program.machine, body, term, &types, false).swap_remove(0)
        };
        let nodes = (0..body.terms.len()).map(node).collect();
        let mut probe = Probe { nodes, features: Features::ALL, ..Probe::default() };
        for (root, term) in body.terms.iter().enumerate() {
            if !term.matched && term.kind.op().is_some() {
                probe.root = root;
                probe.first_match(program, tree, |form| {
                    let taker = program.forms[form].rule;
                    found.extend((!may_differ(program, rank, taker)).then_some(taker));
                    false
                });
            }
        }
    }
    found
}

/// Whether a guard may tell a result from the input that led to it. The builder's limit on depth
/// stops those that do not.
fn may_differ(program: &Program, maker: usize, taker: usize) -> bool {
    let computes = |rule: &Rule| {
        let is_new =
            |kind: &TermKind| matches!(kind, TermKind::Transform(_) | TermKind::Literal(_));
        rule.body.terms.iter().any(|term| !term.matched && is_new(&term.kind))
    };
    let taker = &program.rules[taker];
    let is_guarded = taker.rule.guards.iter().any(|guard| matches!(guard, Guard::Rust(_)));
    is_guarded && (taker.is_shared() || computes(&program.rules[maker].rule))
}
