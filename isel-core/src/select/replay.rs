//! Puts the questions of a finished selection to a matcher again, so that benchmarks can time
//! matchers apart from the walk around them.

use super::Selector;
use crate::graph::{Dag, NodeId};
use crate::rules::{MatchFn, Matcher, Question};

impl Selector {
    /// Asks `select` each question about the DAG that was last matched. Gives the sum of the
    /// answers, and spoils that match for emission.
    #[doc(hidden)]
    pub fn replay(&mut self, dag: &Dag, questions: &[Question], select: MatchFn) -> u32 {
        let subtarget = dag.subtarget.expect("a DAG that was matched is finished");
        self.captures.clear();
        let mut matcher = Matcher::new(dag, &subtarget, &self.usage, &mut self.captures, NodeId(0));
        questions.iter().fold(0, |sum, &question| {
            matcher.turn_to(question);
            select(&mut matcher, question.root).wrapping_add(sum)
        })
    }
}
