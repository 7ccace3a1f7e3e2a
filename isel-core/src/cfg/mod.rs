//! The shape of a control-flow graph: reachability, dominators and loops.

mod block;
mod dominators;
mod loops;

pub use block::Block;

const NONE: u32 = u32::MAX;

/// Blocks are numbered in depth-first preorder here, and mapped at the boundary.
#[derive(Clone, Default)]
pub struct Cfg {
    /// Each block's number, or `NONE` if it is unreachable.
    number: Vec<u32>,
    order: Vec<Block>,
    postorder: Vec<Block>,
    parent: Vec<u32>,
    /// The number after a block's last depth-first descendant.
    descendants_end: Vec<u32>,
    predecessor_start: Vec<u32>,
    predecessors: Vec<u32>,
    dominators: dominators::Dominators,
    loops: loops::Loops,
    edges: Vec<(Block, Block)>,
    stack: Vec<(u32, usize)>,
}

impl Cfg {
    /// `successor(block, n)` gives the nth successor. Edges must be distinct.
    pub fn compute(&mut self, blocks: usize, successor: impl Fn(Block, usize) -> Option<Block>) {
        self.search(blocks, successor);
        self.index_predecessors();
        let (mut dominators, mut loops) =
            (std::mem::take(&mut self.dominators), std::mem::take(&mut self.loops));
        dominators.compute(self);
        loops.compute(self);
        (self.dominators, self.loops) = (dominators, loops);
    }

    fn search(&mut self, blocks: usize, successor: impl Fn(Block, usize) -> Option<Block>) {
        reset(&mut self.number, blocks, NONE);
        reset(&mut self.descendants_end, blocks, 0);
        reset(&mut self.order, 1, Block::ENTRY);
        reset(&mut self.parent, 1, 0);
        reset(&mut self.stack, 1, (0, 0));
        self.edges.clear();
        self.postorder.clear();
        self.number[0] = 0;
        while let Some((number, next)) = self.stack.last_mut() {
            let (number, from) = (*number, self.order[*number as usize]);
            let Some(to) = successor(from, *next) else {
                self.descendants_end[number as usize] = self.order.len() as u32;
                self.postorder.push(from);
                self.stack.pop();
                continue;
            };
            *next += 1;
            self.edges.push((from, to));
            if self.number[to.index()] == NONE {
                self.number[to.index()] = self.order.len() as u32;
                self.stack.push((self.order.len() as u32, 0));
                self.order.push(to);
                self.parent.push(number);
            }
        }
    }

    fn index_predecessors(&mut self) {
        let starts = &mut self.predecessor_start;
        reset(starts, self.order.len() + 1, 0);
        for &(_, to) in &self.edges {
            starts[self.number[to.index()] as usize] += 1;
        }
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        reset(&mut self.predecessors, self.edges.len(), 0);
        for &(from, to) in self.edges.iter().rev() {
            let start = &mut starts[self.number[to.index()] as usize];
            *start -= 1;
            self.predecessors[*start as usize] = self.number[from.index()];
        }
    }

    fn predecessor_numbers(&self, number: usize) -> &[u32] {
        &self.predecessors
            [self.predecessor_start[number] as usize..self.predecessor_start[number + 1] as usize]
    }

    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.number[block.index()] != NONE
    }

    /// The reachable blocks, in depth-first preorder.
    pub fn preorder(&self) -> &[Block] {
        &self.order
    }

    /// The same, each after those that the search reached through it.
    pub fn postorder(&self) -> &[Block] {
        &self.postorder
    }

    /// The reachable predecessors of a reachable block.
    pub fn predecessors(&self, block: Block) -> impl ExactSizeIterator<Item = Block> {
        self.predecessor_numbers(self.number[block.index()] as usize)
            .iter()
            .map(|&number| self.order[number as usize])
    }

    /// Whether every path to the reachable block `b` passes `a`.
    #[inline]
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        self.is_reachable(a)
            && self.dominators.dominates(self.number[a.index()], self.number[b.index()])
    }

    /// The last other block on every path to a reachable block. The entry has itself.
    #[inline]
    pub fn dominator(&self, block: Block) -> Block {
        self.order[self.dominators.vertex(self.number[block.index()]).0 as usize]
    }

    /// Numbers that a block shares with just those that it dominates. The first is its own.
    #[inline]
    pub fn dominated(&self, block: Block) -> std::ops::Range<u32> {
        self.dominators.vertex(self.number[block.index()]).1
    }

    /// The header of the innermost loop around a reachable block, which may be the block itself.
    #[inline]
    pub fn loop_of(&self, block: Block) -> Option<Block> {
        let is_header = self.loops.is_header[self.number[block.index()] as usize];
        if is_header { Some(block) } else { self.loop_around(block) }
    }

    /// The same, not counting a loop that the block heads.
    #[inline]
    pub fn loop_around(&self, block: Block) -> Option<Block> {
        let header = self.loops.enclosing[self.number[block.index()] as usize];
        self.order.get(header as usize).copied()
    }

    /// Whether an edge leaves the innermost loop around its source.
    #[inline]
    pub fn leaves_loop(&self, from: Block, to: Block) -> bool {
        self.loops.leaves(self.number[from.index()], self.number[to.index()])
    }
}

pub(crate) fn reset<T: Clone>(buffer: &mut Vec<T>, length: usize, value: T) {
    buffer.clear();
    buffer.resize(length, value);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn analyze(graph: &[Vec<u32>]) -> Cfg {
        let mut cfg = Cfg::default();
        cfg.compute(graph.len(), |block, index| {
            graph[block.index()].get(index).map(|&to| Block(to))
        });
        cfg
    }

    fn reaches_avoiding(graph: &[Vec<u32>], target: u32, avoided: u32) -> bool {
        let (mut seen, mut pending) = (vec![false; graph.len()], vec![0]);
        while let Some(block) = pending.pop() {
            if block != avoided && !std::mem::replace(&mut seen[block as usize], true) {
                pending.extend(&graph[block as usize]);
            }
        }
        seen[target as usize]
    }

    #[test]
    fn dominance_matches_its_definition_on_random_graphs() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let size = random.u32(2..14);
            let successors = |_| (1..size).filter(|_| random.u32(0..size) < 2).collect();
            let graph: Vec<Vec<u32>> = (0..size).map(successors).collect();
            let cfg = analyze(&graph);
            for b in (0..size).filter(|&b| cfg.is_reachable(Block(b))) {
                for a in 0..size {
                    assert_eq!(
                        cfg.dominates(Block(a), Block(b)),
                        !reaches_avoiding(&graph, b, a),
                        "{graph:?}"
                    );
                }
            }
        }
    }

    #[test]
    fn exits_of_nested_loops() {
        let graph = [vec![1], vec![2, 4], vec![2, 3], vec![1, 4], vec![]];
        let cfg = analyze(&graph);
        let edges = (0..).zip(&graph).flat_map(|(from, all)| all.iter().map(move |&to| (from, to)));
        let exits: Vec<_> =
            edges.filter(|&(from, to)| cfg.leaves_loop(Block(from), Block(to))).collect();
        assert_eq!(exits, [(1, 4), (2, 3), (3, 4)]);
    }
}
