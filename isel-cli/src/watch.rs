//! Watches a target's matchers at work.
//!
//! A watched target is a copy whose tables lead through this file. So the core has no hooks, and
//! selection with the real target pays nothing.

use isel_core::__private::{Compiled, Expansion, Matcher, NodeId, Results, RuleCode, RuleTables};
use isel_core::{Op, Target, Type};
use isel_ops::describe::{Origin, TermKind};
use std::any::Any;
use std::cell::RefCell;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Combine,
    Build,
    Select,
}

pub trait Watcher: Any {
    /// A matcher has given its last word on a node. `rule` is `None` if nothing matches.
    fn decided(&mut self, phase: Phase, matcher: &Matcher, node: NodeId, rule: Option<usize>);

    /// Whether it is also told of the nodes that no combine takes.
    fn wants_missed_combines(&self) -> bool {
        false
    }

    /// A shared expansion takes an integer that has no class, without any matching.
    fn legalized(&mut self, rule: usize, ty: Type, location: u32);
}

thread_local! {
    // Tables hold plain functions, which can carry no state.
    static WATCH: RefCell<Option<(&'static Target, Box<dyn Watcher>)>> = const { RefCell::new(None) };
}

/// Targets, and their watched copies.
pub struct Watched {
    originals: Vec<&'static Target>,
    pub copies: Vec<&'static Target>,
}

impl Watched {
    pub fn new(targets: &[&'static Target]) -> Watched {
        let copy = |target: &&Target| -> &'static Target {
            let Compiled { tables, expansions, hooks, native } = *Compiled::of(target);
            let watcher = expansions.len() as u32;
            let any_width = tables.any_width.iter().map(|entry| (entry.0, watcher));
            let any_width = Vec::from_iter(any_width).leak();
            let watched = Compiled {
                hooks,
                native,
                tables: RuleTables { select, expand, combine, any_width, ..tables },
                expansions: [expansions, &[legalize]].concat().leak(),
            };
            Box::leak(Box::new(watched.in_place_of(target)))
        };
        Watched { originals: targets.to_vec(), copies: targets.iter().map(copy).collect() }
    }

    pub fn original(&self, copy: &Target) -> &'static Target {
        let position = self.copies.iter().position(|&own| std::ptr::eq(own, copy));
        self.originals[position.expect("the module was scanned for the copies")]
    }
}

/// Reports what a copy of `target` does on this thread to `watcher`, in place of any other.
pub fn start(target: &'static Target, watcher: impl Watcher) {
    WATCH.set(Some((target, Box::new(watcher))));
}

pub fn finish<W: Watcher>() -> W {
    let watcher: Box<dyn Any> = WATCH.take().expect("a watch was started").1;
    *watcher.downcast().expect("the watcher is the one that was started")
}

fn with<T>(work: impl FnOnce(&'static Target, &mut dyn Watcher) -> T) -> T {
    WATCH.with_borrow_mut(|watch| {
        let (target, watcher) = watch.as_mut().expect("a watch was started");
        work(target, &mut **watcher)
    })
}

fn select(matcher: &mut Matcher, node: NodeId) -> u32 {
    with(|target, watcher| {
        let tables = &Compiled::of(target).tables;
        let answer = (tables.select)(matcher, node);
        let rule = tables.rules.get(answer).map(|_| answer as usize);
        if !matcher.is_trial() && (rule.is_some() || matcher.is_at_any_price()) {
            watcher.decided(Phase::Select, matcher, node, rule);
        }
        answer
    })
}

fn expand(matcher: &mut Matcher, node: NodeId) -> u32 {
    with(|target, watcher| {
        let tables = &Compiled::of(target).tables;
        let answer = (tables.expand)(matcher, node);
        let is_kept = matches!(tables.rules.get(answer), None | Some(RuleCode::Select { .. }));
        if !matcher.is_trial() && !is_kept {
            watcher.decided(Phase::Build, matcher, node, Some(answer as usize));
        }
        answer
    })
}

fn combine(matcher: &mut Matcher, node: NodeId) -> u32 {
    with(|target, watcher| {
        let tables = &Compiled::of(target).tables;
        let answer = (tables.combine)(matcher, node);
        if tables.rules.get(answer).is_some() || watcher.wants_missed_combines() {
            let rule = tables.rules.get(answer).map(|_| answer as usize);
            watcher.decided(Phase::Combine, matcher, node, rule);
        }
        answer
    })
}

fn legalize(expansion: &mut Expansion) -> Results {
    let (op, location) = expansion.site();
    let expand = with(|target, watcher| {
        if let Some(rule) = any_width_rule(target, op) {
            watcher.legalized(rule, expansion.root_type(), location);
        }
        let compiled = Compiled::of(target);
        let entry = compiled.tables.any_width.iter().find(|entry| entry.0 == op);
        compiled.expansions[entry.expect("a copy has the operations of its original").1 as usize]
    });
    expand(expansion)
}

fn any_width_rule(target: &Target, wanted: Op) -> Option<usize> {
    target.description().rules.iter().position(|rule| {
        let root = &rule.body.terms[rule.root].kind;
        rule.origin == Origin::AnyWidth
            && matches!(root, TermKind::Operation { op, .. } if *op == wanted)
    })
}
