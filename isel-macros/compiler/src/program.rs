//! A target's rules in the order in which they are tried, with their forms.

use crate::diagnostics::Diagnostics;
use crate::forms::{self, Form, Paths};
use crate::lower::Lowered;
use crate::machine::Machine;
use crate::novelty::Takers;
use crate::tree::{self, Tree};
use isel_ops::describe::{Action, Novelty, Rule};
use std::cmp::Reverse;

pub struct Program<'m> {
    pub machine: &'m Machine<'m>,
    /// Combines first, then by priority, size, preference and declaration.
    pub rules: Vec<Lowered>,
    /// In the order of their rules.
    pub forms: Vec<Form>,
    pub paths: Paths,
    /// The rules that others cover. They stay out of the matchers.
    pub dead: Vec<bool>,
    /// For each rule.
    pub novelties: Vec<Vec<Novelty>>,
}

impl<'m> Program<'m> {
    pub fn new(
        machine: &'m Machine<'m>,
        mut rules: Vec<Lowered>,
        diagnostics: &mut Diagnostics,
    ) -> Program<'m> {
        rules.sort_by_cached_key(|lowered| Reverse(standing(&lowered.rule)));
        let takers = Takers::new(machine, &rules);
        let novelties: Vec<_> = rules.iter().map(|lowered| takers.novelties(lowered)).collect();
        let applies = |own: &[Novelty]| own.iter().all(|it| it.takers != Some(Vec::new()));
        let (rules, novelties): (Vec<_>, Vec<_>) =
            rules.into_iter().zip(novelties).filter(|pair| applies(&pair.1)).unzip();
        let mut paths = Paths::default();
        let forms = rules
            .iter()
            .enumerate()
            .flat_map(|(rank, lowered)| {
                forms::forms(machine, &mut paths, rank, lowered, diagnostics)
            })
            .collect();
        Program { machine, dead: vec![false; rules.len()], rules, forms, paths, novelties }
    }

    pub fn rule_of(&self, form: usize) -> &Lowered {
        &self.rules[self.forms[form].rule]
    }

    /// The tree of some forms that are no combines.
    pub fn tree(&self, includes: impl Fn(usize) -> bool) -> Tree {
        self.tree_of(|form| !self.combines(form) && includes(form))
    }

    pub fn combine_tree(&self) -> Tree {
        self.tree_of(|form| self.combines(form))
    }

    pub fn combines(&self, form: usize) -> bool {
        self.rule_of(form).rule.action == Action::Combine
    }

    pub fn tree_of(&self, includes: impl Fn(usize) -> bool) -> Tree {
        tree::build(
            &self.forms,
            (0..self.forms.len())
                .filter(|&form| !self.dead[self.forms[form].rule] && includes(form)),
        )
    }

    fn selects(&self, form: usize) -> bool {
        self.rule_of(form).rule.action == Action::Select
    }

    pub fn selection_tree(&self) -> Tree {
        self.tree(|form| self.selects(form))
    }

    /// The builder's tree: the expansions, and the rules that keep a node from being expanded.
    pub fn expansion_tree(&self) -> Tree {
        let expansions = self.tree(|form| !self.selects(form));
        let outranks_expansion = |form: usize| {
            let own = &self.forms[form];
            let enters = |key, values: &[i64]| {
                own.tests
                    .iter()
                    .all(|test| test.key != key || forms::intersects(&test.values, values))
            };
            !own.moves_load()
                && tree::search(&expansions, &enters, &mut |other| other > form).is_some()
        };
        self.tree(|form| !self.selects(form) || outranks_expansion(form))
    }
}

/// What ranks a rule before the order of declaration does.
pub fn standing(rule: &Rule) -> (bool, i32, usize, i32) {
    (rule.action == Action::Combine, rule.priority, forms::size(rule), rule.preference)
}
