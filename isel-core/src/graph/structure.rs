//! Whether control flow is made only of sequences, conditionals and loops with one exit.

use super::Dag;
use crate::cfg::{Block, Cfg};

struct Graph {
    successors: Vec<Vec<usize>>,
    /// The number of edges into each block.
    entries: Vec<usize>,
}

impl Graph {
    /// Where a block leads, if it has one way in and at most one way out.
    fn exit_of(&self, block: usize) -> Option<Option<usize>> {
        let successors = &self.successors[block];
        (self.entries[block] == 1 && successors.len() <= 1).then(|| successors.first().copied())
    }

    /// Makes `parts` belong to `block`, which then leads to `next`.
    fn absorb(&mut self, block: usize, parts: &[usize], next: Vec<usize>) {
        for &member in parts.iter().chain([&block]) {
            for to in std::mem::take(&mut self.successors[member]) {
                self.entries[to] -= 1;
            }
        }
        next.iter().for_each(|&to| self.entries[to] += 1);
        self.successors[block] = next;
    }

    /// Collapses one construct that starts at `block`, if there is one.
    fn reduce(&mut self, block: usize) -> bool {
        let (parts, next) = match self.successors[block][..] {
            [only] if only == block => (vec![], vec![]),
            [only] if self.entries[only] == 1 => (vec![only], self.successors[only].clone()),
            [a, b] if a == block || b == block => (vec![], vec![a + b - block]),
            [a, b] => match (self.exit_of(a), self.exit_of(b)) {
                (Some(join), Some(other)) if join == other => (vec![a, b], Vec::from_iter(join)),
                (Some(to), _) if to.is_none_or(|to| to == b || to == block) => (vec![a], vec![b]),
                (_, Some(to)) if to.is_none_or(|to| to == a || to == block) => (vec![b], vec![a]),
                _ => return false,
            },
            _ => return false,
        };
        self.absorb(block, &parts, next);
        true
    }
}

/// The last block at which no construct starts, unless the function collapses into one block.
pub(crate) fn unstructured_block(dag: &Dag) -> Option<Block> {
    let (mut cfg, count) = (Cfg::default(), dag.blocks.len());
    cfg.compute(count, |block, index| dag.successors(block).get(index).map(|edge| edge.to));
    let mut graph = Graph { successors: vec![Vec::new(); count], entries: vec![0; count] };
    for &block in cfg.preorder() {
        let next = dag.successors(block).iter().map(|edge| edge.to.index()).collect();
        graph.absorb(block.index(), &[], next);
    }
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for block in cfg.preorder().iter().rev() {
            while graph.reduce(block.index()) {
                has_changed = true;
            }
        }
    }
    cfg.preorder().iter().copied().rfind(|block| graph.successors[block.index()].len() > 1)
}
