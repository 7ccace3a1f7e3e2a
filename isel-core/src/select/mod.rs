//! Selection: find what is live, match rules with users before operands, and emit in order.

mod layout;
mod liveness;
mod replay;

use crate::builder::Compiled;
use crate::cfg::Cfg;
use crate::error::{Error, ErrorKind};
use crate::graph::{Dag, NodeId};
use crate::machine::{MachineFunction, NO_RULE};
use crate::rules::{Matcher, Preparer, RuleCode, RuleTables, Usage, tuples};
use crate::target::Subtarget;
use std::sync::Arc;

/// How deep the operations in rules' results may nest.
const MAX_NESTING: u32 = 16;

/// Turns a [`Dag`] into a [`MachineFunction`]. Reuse it for the next function.
#[derive(Default)]
pub struct Selector {
    cfg: Arc<Cfg>,
    usage: Vec<Usage>,
    captures: Vec<NodeId>,
    pending: Vec<NodeId>,
    scratch: layout::Scratch,
    function: Option<MachineFunction>,
}

impl Selector {
    /// A selector for any target.
    pub fn new() -> Selector {
        Selector::default()
    }

    /// Selects the function that a [`Builder`](crate::Builder) finished in `dag`.
    pub fn select(&mut self, dag: &mut Dag) -> Result<&MachineFunction, Error> {
        self.analyze(dag)?;
        self.match_rules(dag)?;
        self.emit(dag)
    }

    /// The first phase of [`Selector::select`], for benchmarks.
    #[doc(hidden)]
    pub fn analyze(&mut self, dag: &mut Dag) -> Result<(), Error> {
        let subtarget = finished(dag)?;
        dag.forget_selection();
        self.function.iter_mut().for_each(MachineFunction::forget_control_flow);
        Arc::make_mut(&mut self.cfg).compute(dag.blocks.len(), |block, index| {
            dag.successors(block).get(index).map(|edge| edge.to)
        });
        self.count_uses(dag, subtarget.target)
    }

    /// The second phase.
    #[doc(hidden)]
    pub fn match_rules(&mut self, dag: &mut Dag) -> Result<(), Error> {
        let subtarget = finished(dag)?;
        let tables = &Compiled::of(subtarget.target).tables;
        self.captures.clear();
        let mut end = dag.built as u32;
        for position in (0..dag.filled.len()).rev() {
            let start = dag.blocks[dag.filled[position].index()].nodes.start;
            for id in (start..end).rev().map(NodeId) {
                if let Usage { needed: true, is_joined: false, .. } = self.usage[id.index()] {
                    self.match_node(
                        dag,
                        (&subtarget, tables),
                        id,
                        NodeId(start),
                        (NodeId::NONE, 0),
                    )?;
                }
            }
            end = start;
        }
        Ok(())
    }

    /// `origin` is the node whose rule made this one, through `depth` results.
    fn match_node(
        &mut self,
        dag: &mut Dag,
        (subtarget, tables): (&Subtarget, &RuleTables),
        id: NodeId,
        floor: NodeId,
        (origin, depth): (NodeId, u32),
    ) -> Result<(), Error> {
        let (node, target) = (dag.node(id), subtarget.target);
        if node.op.is_internal() {
            for operand in dag.operands_of(node) {
                self.usage[operand.index()].needed = true;
            }
            return Ok(());
        }
        let start = self.captures.len();
        let mut matcher = Matcher::new(dag, subtarget, &self.usage, &mut self.captures, floor);
        matcher.origin = origin;
        let mut rule = NO_RULE;
        if !tuples::only_widens(dag, subtarget, id) {
            rule = (tables.select)(&mut matcher, id);
            if rule == NO_RULE {
                rule = (tables.select)(matcher.at_any_price(), id);
            }
        }
        if rule == NO_RULE
            && let Some(plan) = tuples::plan(dag, *subtarget, id)
        {
            self.usage[id.index()].rule = NO_RULE;
            plan.inputs().iter().for_each(|input| self.usage[input.index()].needed = true);
            return Ok(());
        }
        let Some(&RuleCode::Select { registers, prepare, .. }) =
            tables.rules.get(rule).filter(|_| depth < MAX_NESTING)
        else {
            let message =
                format!("{} has no rule for `{}`", target.name(), dag.describe(target, id));
            return Err(Error::at(ErrorKind::Unsupported, dag.facts[id.index()].location, message));
        };
        let usage = &mut self.usage[id.index()];
        (usage.rule, usage.captures) = (rule, start as u32);
        for capture in &self.captures[start..][..registers as usize] {
            self.usage[capture.index()].needed = true;
        }
        let first_made = dag.nodes.len();
        if let Some(prepare) = prepare {
            prepare(&mut Preparer::new(dag, id, &mut self.captures, start, &mut self.usage));
        }
        // New nodes lie beyond the walk.
        for made in (first_made..dag.nodes.len()).rev() {
            if self.usage[made].needed {
                self.match_node(
                    dag,
                    (subtarget, tables),
                    NodeId(made as u32),
                    floor,
                    (origin.min(id), depth + 1),
                )?;
            }
        }
        Ok(())
    }
}

fn finished(dag: &Dag) -> Result<Subtarget, Error> {
    dag.subtarget.ok_or_else(|| Error::new(ErrorKind::Misuse, "the DAG holds no finished function"))
}
