//! Matching alone: the calls that selection makes of a matcher, without the walk between them.

use crate::Subject;
use anyhow::Result;
use isel_core::__private::{MatchFn, Matcher, NodeId, Question};
use isel_core::{Dag, Selector};
use std::cell::{Cell, RefCell};
use std::hint::black_box;
use std::time::{Duration, Instant};

/// Functions are timed in groups of at least this many calls, so that reading the clock is cheap.
const GROUP: usize = 512;

thread_local! {
    static RECORDED: Cell<Option<MatchFn>> = const { Cell::new(None) };
    static QUESTIONS: RefCell<Vec<Question>> = const { RefCell::new(Vec::new()) };
}

struct Function {
    dag: Dag,
    selector: Selector,
    questions: Vec<Question>,
}

/// The DAGs of a corpus, and what was asked about them.
pub struct Replay {
    groups: Vec<Vec<Function>>,
}

fn calls(group: &[Function]) -> usize {
    group.iter().map(|function| function.questions.len()).sum()
}

impl Replay {
    pub fn record(subject: &Subject, corpus: &[Vec<u8>]) -> Result<Replay> {
        RECORDED.set(Some(subject.matchers()[0]));
        let recorder = subject.with_matcher(|m, root| {
            QUESTIONS.with_borrow_mut(|questions| questions.push(m.question(root)));
            RECORDED.get().expect("it was set above")(m, root)
        });
        let mut groups: Vec<Vec<Function>> = Vec::new();
        for text in corpus {
            for mut dag in subject.module(text, recorder)?.dags()? {
                let mut selector = Selector::new();
                QUESTIONS.take();
                selector.analyze(&mut dag)?;
                selector.match_rules(&mut dag)?;
                let function = Function { dag, selector, questions: QUESTIONS.take() };
                match groups.last_mut().filter(|group| calls(group) < GROUP) {
                    Some(group) => group.push(function),
                    None => groups.push(vec![function]),
                }
            }
        }
        Ok(Replay { groups })
    }

    pub fn calls(&self) -> usize {
        self.groups.iter().map(|group| calls(group)).sum()
    }

    /// How long a matcher takes to answer all questions.
    pub fn time(&mut self, select: MatchFn) -> Duration {
        let ask = |group: &mut [Function], select: MatchFn| {
            for Function { dag, selector, questions } in group {
                black_box(selector.replay(dag, questions, black_box(select)));
            }
        };
        let time = |group: &mut Vec<Function>| {
            ask(group, touch);
            let start = Instant::now();
            ask(group, select);
            start.elapsed()
        };
        self.groups.iter_mut().map(time).sum()
    }
}

/// Brings a node into the cache, where selection finds a DAG that was just built.
fn touch(m: &mut Matcher, root: NodeId) -> u32 {
    black_box((m.op(root), m.is_unshared(root), m.known_argument(root)));
    m.accept_all(0, [root])
}
