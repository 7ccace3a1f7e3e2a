//! Takes down each decision as it is made: what may be folded changes as the walk goes on, and an
//! expansion destroys its node.

use super::attempt::{Miss, Question, Test};
use crate::names::Names;
use crate::rules;
use crate::watch::{Phase, Watcher};
use isel_core::__private::{Inspector, Matcher, NodeId};
use isel_core::{Op, Type};
use isel_ops::describe::{Action, Part, Rule, TermKind};
use std::collections::HashMap;
use std::rc::Rc;

/// What is asked for.
pub struct Focus {
    /// The rules of each root operation, in order.
    pub candidates: HashMap<Op, Vec<usize>>,
    pub rules: Option<Vec<usize>>,
}

pub struct Decision {
    pub location: u32,
    pub node: String,
    pub winner: Option<usize>,
    pub remark: Option<&'static str>,
    pub misses: Vec<(usize, Miss)>,
    /// The node is only shown because the value that is asked about lies within its match.
    pub covers_value: bool,
    /// A rule that is asked about has the node's operation at its root.
    pub is_relevant: bool,
}

pub struct Recorder {
    pub names: Names,
    pub focus: Rc<Focus>,
    /// The location of the value that is asked about.
    pub value: Option<u32>,
    pub decisions: Vec<Decision>,
    /// A node on which the compiled matcher and the description differ.
    pub disagreement: Option<String>,
}

impl Watcher for Recorder {
    fn decided(&mut self, phase: Phase, matcher: &Matcher, root: NodeId, compiled: Option<usize>) {
        let (dag, index) = (matcher.inspector(), Inspector::index(root));
        let all = &self.names.target.description().rules;
        let question = Question { names: &self.names, phase, matcher, root, wants_reasons: false };
        let is_in_phase =
            |rule: &usize| (all[*rule].action == Action::Combine) == (phase == Phase::Combine);
        let candidates = self.focus.candidates.get(&matcher.op(root)).into_iter().flatten();
        let candidates: Vec<usize> = candidates.copied().filter(is_in_phase).collect();
        let found = (candidates.iter())
            .filter(|&&rule| phase != Phase::Select || all[rule].action == Action::Select)
            .find_map(|&rule| Some((rule, question.attempt(rule).ok()?)));
        let (winner, location) = (found.as_ref().map(|found| found.0), dag.location(index));
        let node = match (self.names.tree(dag, index, 2), matcher.ty(root)) {
            (tree, Type::VOID) => tree,
            (tree, ty) => format!("{tree}: {ty}"),
        };
        if winner != compiled {
            self.disagreement = Some(node.clone());
        }
        let is_own = self.value.is_none_or(|value| value == location);
        let covers_value = !is_own
            && found.is_some_and(|(rule, nodes)| {
                all[rule].body.terms.iter().zip(nodes).any(|(term, node)| {
                    matches!(term.kind, TermKind::Operation { .. })
                        && node.map(|node| dag.location(Inspector::index(node))) == self.value
                })
            });
        let shown = self.focus.rules.as_deref().unwrap_or(&candidates);
        let is_relevant =
            self.focus.rules.is_none() || shown.iter().any(|rule| candidates.contains(rule));
        let is_unasked = phase == Phase::Combine && winner.is_none() && !is_relevant;
        if is_unasked || !(is_own || covers_value) || !(is_relevant || self.value.is_some()) {
            return;
        }
        // Most combines fail on most nodes, so only those that are asked about are shown.
        let shown = if phase == Phase::Combine && self.focus.rules.is_none() { &[] } else { shown };
        let question = Question { wants_reasons: true, ..question };
        let miss = |&rule: &usize| {
            let lost =
                |_| Miss { test: Test::Rank, part: Part::Name, reason: defeat(all, rule, winner) };
            (rule, question.attempt(rule).map_or_else(|miss| miss, lost))
        };
        let mut misses: Vec<_> =
            shown.iter().filter(|&&rule| Some(rule) != winner).map(miss).collect();
        misses.sort_by_key(|miss| miss.1.test);
        let remark = match winner {
            None if phase == Phase::Combine => Some("no combine matches"),
            None => Some("no rule matches, which is an error unless subregisters make the node"),
            Some(_) => (matcher.is_at_any_price())
                .then_some("no rule matched at first, so folds were allowed at any cost"),
        };
        self.decisions.push(Decision {
            location,
            node,
            winner,
            remark,
            misses,
            covers_value,
            is_relevant,
        });
    }

    fn wants_missed_combines(&self) -> bool {
        let all = &self.names.target.description().rules;
        self.focus.rules.iter().flatten().any(|&rule| all[rule].action == Action::Combine)
    }

    fn legalized(&mut self, rule: usize, ty: Type, location: u32) {
        let is_named = self.focus.rules.as_ref().is_none_or(|rules| rules.contains(&rule));
        if self.value.map_or(is_named, |value| value == location) {
            let target = self.names.target;
            let op = rules::root_op(&target.description().rules[rule]);
            self.decisions.push(Decision {
                location,
                node: format!("{}(..): {ty}", rules::signature(target, op).name),
                winner: Some(rule),
                remark: Some("its types have no class, so no other rule was tried"),
                misses: Vec::new(),
                covers_value: false,
                is_relevant: is_named,
            });
        }
    }
}

/// Why a rule that matches was not used.
fn defeat(all: &[Rule], loser: usize, winner: Option<usize>) -> String {
    let Some(winner) = winner.filter(|&winner| winner < loser).map(|winner| &all[winner]) else {
        return "it matches now, but expansions and combines run only while the builder makes a node".to_owned();
    };
    let size = |rule: &Rule| {
        rule.body.terms.iter().filter(|it| it.matched && rules::op_of(&it.kind).is_some()).count()
    };
    let loser = &all[loser];
    let reason = if winner.action == Action::Combine && loser.action != Action::Combine {
        "is a combine, and those come first".to_owned()
    } else if winner.priority != loser.priority {
        format!("has priority {}, against {}", winner.priority, loser.priority)
    } else if size(winner) != size(loser) {
        format!("covers {} nodes, against {}", size(winner), size(loser))
    } else if winner.preference != loser.preference {
        format!("is preferred, with {} against {}", winner.preference, loser.preference)
    } else {
        "is declared first".to_owned()
    };
    format!("it matches, but `{}` {reason}", rules::name(winner))
}
