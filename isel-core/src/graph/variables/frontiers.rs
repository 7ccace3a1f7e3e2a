//! Dominance frontiers, less entries that follow from the others when they are iterated.

use crate::cfg::{Block, Cfg, reset};

const NONE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Frontiers {
    /// For each block, the head of its list in `links`.
    heads: Vec<u32>,
    links: Vec<(Block, u32)>,
    /// For each block, the innermost join in its frontier that also dominates it.
    headers: Vec<Option<Block>>,
}

impl Frontiers {
    pub fn compute(&mut self, cfg: &Cfg, blocks: usize) {
        reset(&mut self.heads, blocks, NONE);
        reset(&mut self.headers, blocks, None);
        self.links.clear();
        for &join in cfg.preorder().iter().rev().filter(|&&own| cfg.predecessors(own).len() > 1) {
            cfg.predecessors(join).for_each(|from| self.climb(cfg, from, join));
        }
    }

    fn climb(&mut self, cfg: &Cfg, mut block: Block, join: Block) {
        let top = cfg.dominator(join);
        while block != top && self.of(block).next() != Some(join) {
            // An inner loop's header stands for its body, or nested loops would take quadratic space.
            let header = &mut self.headers[block.index()];
            if let Some(inner) = header.filter(|&own| own != top && cfg.dominates(top, own)) {
                block = inner;
                continue;
            } else if block != join && cfg.dominates(join, block) {
                header.get_or_insert(join);
            }
            let next = std::mem::replace(&mut self.heads[block.index()], self.links.len() as u32);
            self.links.push((join, next));
            block = cfg.dominator(block);
        }
    }

    #[inline]
    pub fn of(&self, block: Block) -> impl Iterator<Item = Block> {
        let link = |at: u32| self.links.get(at as usize);
        std::iter::successors(link(self.heads[block.index()]), move |own| link(own.1))
            .map(|own| own.0)
    }
}
