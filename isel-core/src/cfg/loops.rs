//! The nesting of loops, inner ones first. Side entries of irreducible loops are ignored.

use super::{Cfg, NONE, reset};

#[derive(Clone, Default)]
pub(super) struct Loops {
    /// The header of the innermost loop around a block, not counting a loop that it heads.
    pub enclosing: Vec<u32>,
    pub is_header: Vec<bool>,
    /// Union-find: the outermost header found so far.
    leader: Vec<u32>,
    pending: Vec<u32>,
}

impl Loops {
    pub fn compute(&mut self, cfg: &Cfg) {
        let count = cfg.order.len();
        reset(&mut self.enclosing, count, NONE);
        reset(&mut self.is_header, count, false);
        self.leader.clear();
        self.leader.extend(0..count as u32);
        for header in (0..count).rev() {
            let descendants = header as u32..cfg.descendants_end[header];
            let inside = |block: usize| {
                cfg.predecessor_numbers(block).iter().filter(|from| descendants.contains(from))
            };
            self.pending.extend(inside(header));
            self.is_header[header] = !self.pending.is_empty();
            while let Some(block) = self.pending.pop() {
                let member = self.find(block) as usize;
                if member != header {
                    (self.enclosing[member], self.leader[member]) = (header as u32, header as u32);
                    self.pending.extend(inside(member));
                }
            }
        }
    }

    fn find(&mut self, mut block: u32) -> u32 {
        while self.leader[block as usize] != block {
            self.leader[block as usize] = self.leader[self.leader[block as usize] as usize];
            block = self.leader[block as usize];
        }
        block
    }

    #[inline]
    pub fn leaves(&self, from: u32, to: u32) -> bool {
        let header =
            if self.is_header[from as usize] { from } else { self.enclosing[from as usize] };
        header != NONE && to != header && self.enclosing[to as usize] != header
    }
}
