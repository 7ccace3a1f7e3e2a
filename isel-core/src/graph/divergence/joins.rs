//! Where the paths from a branch meet again, and which loops they leave in different rounds.
//!
//! Back edges are turned towards a node for the end of their loop's round, which leads to the
//! loop's exits. That leaves a graph without cycles. In it, each successor of the branch hands on
//! a label, and a node that gets two is a join, which hands on its own.

use crate::cfg::{Block, Cfg};
use crate::graph::{ANYWHERE, Dag};
use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The steps that are left.
pub(super) struct Budget(Cell<usize>);

impl Budget {
    pub fn new(steps: usize) -> Budget {
        Budget(Cell::new(steps))
    }

    fn spend(&self) -> Option<()> {
        self.0.set(self.0.get().checked_sub(1)?);
        Some(())
    }
}

/// What one divergent branch affects.
#[derive(Default)]
pub(super) struct Reach {
    pub joins: Vec<Block>,
    /// The headers of the loops that work items may leave in different rounds.
    pub loops: Vec<Block>,
}

/// Node `n` is block `n`, and node `blocks + n` ends a round of the loop that block `n` heads.
/// Each method gives `None` once the budget is spent.
pub(super) struct Joins<'a> {
    cfg: &'a Cfg,
    budget: &'a Budget,
    blocks: usize,
    successors: Vec<Vec<usize>>,
    /// Each node's place in a topological order.
    rank: Vec<usize>,
    /// The branch that last reached each node, and the node's label for it.
    labels: Vec<(Block, usize)>,
}

impl<'a> Joins<'a> {
    /// Also `None` if a loop has several entries.
    pub fn new(dag: &Dag, cfg: &'a Cfg, budget: &'a Budget) -> Option<Joins<'a>> {
        let blocks = dag.blocks.len();
        let (successors, rank) = (vec![Vec::new(); 2 * blocks], vec![0; 2 * blocks]);
        let labels = vec![(ANYWHERE, 0); 2 * blocks];
        let mut joins = Joins { cfg, budget, blocks, successors, rank, labels };
        for &from in cfg.preorder() {
            for edge in dag.successors(from) {
                let is_back =
                    cfg.loop_of(edge.to) == Some(edge.to) && joins.contains(edge.to, from)?;
                if is_back && !cfg.dominates(edge.to, from) {
                    return None;
                }
                let to = edge.to.index() + if is_back { blocks } else { 0 };
                joins.successors[from.index()].push(to);
                for header in joins.loops_left(from, edge.to)? {
                    joins.successors[blocks + header.index()].push(to);
                }
            }
        }
        joins.sort();
        Some(joins)
    }

    fn sort(&mut self) {
        let mut entries = vec![0; self.successors.len()];
        self.successors.iter().flatten().for_each(|&to| entries[to] += 1);
        let (mut ready, mut next) = (vec![Block::ENTRY.index()], 0);
        while let Some(node) = ready.pop() {
            (self.rank[node], next) = (next, next + 1);
            for &to in &self.successors[node] {
                entries[to] -= 1;
                ready.extend((entries[to] == 0).then_some(to));
            }
        }
    }

    /// The headers of the loops around a block, innermost first.
    fn loops_around(&self, block: Block) -> impl Iterator<Item = Block> {
        let is_placed = block != ANYWHERE && self.cfg.is_reachable(block);
        let innermost = is_placed.then(|| self.cfg.loop_of(block)).flatten();
        std::iter::successors(innermost, |&header| self.cfg.loop_around(header))
    }

    pub fn contains(&self, header: Block, block: Block) -> Option<bool> {
        for around in self.loops_around(block) {
            self.budget.spend()?;
            if around == header {
                return Some(true);
            }
        }
        Some(false)
    }

    /// The loops that contain `from`, but not `to`.
    pub fn loops_left(&self, from: Block, to: Block) -> Option<Vec<Block>> {
        let mut left = Vec::new();
        for header in self.loops_around(from) {
            self.budget.spend()?;
            if self.contains(header, to)? {
                break;
            }
            left.push(header);
        }
        Some(left)
    }

    pub fn of(&mut self, branch: Block) -> Option<Reach> {
        let (mut reach, mut front) = (Reach::default(), BinaryHeap::new());
        for &to in &self.successors[branch.index()] {
            self.labels[to] = (branch, to);
            front.push(Reverse((self.rank[to], to)));
        }
        // Once all paths pass through one node, no further label can meet another.
        while let Some(Reverse((_, node))) = front.pop().filter(|_| !front.is_empty()) {
            let (label, mut meets_others) = (self.labels[node].1, false);
            for &to in &self.successors[node] {
                self.budget.spend()?;
                if self.labels[to].0 != branch {
                    self.labels[to] = (branch, label);
                    front.push(Reverse((self.rank[to], to)));
                } else if self.labels[to].1 != label {
                    (self.labels[to].1, meets_others) = (to, true);
                    reach.joins.push(Block((to % self.blocks) as u32));
                }
            }
            let header = Block((node % self.blocks) as u32);
            if node >= self.blocks && meets_others && self.contains(header, branch)? {
                reach.loops.push(header);
            }
        }
        Some(reach)
    }
}
