//! Finds an equal node in the current block.

use super::{Node, NodeId};

const INITIAL_SIZE: usize = 512;
/// A full table of this size starts afresh, so that it stays in the cache however long a block is.
const MAX_SIZE: usize = 8192;

/// An open-addressed set of nodes that is emptied in constant time: only entries of the current
/// epoch count.
#[derive(Default)]
pub(crate) struct SharingTable {
    entries: Vec<(u32, NodeId)>,
    epoch: u32,
    mask: usize,
    length: usize,
}

pub(crate) enum Lookup {
    Found(NodeId),
    Vacant(usize),
}

impl SharingTable {
    pub fn clear(&mut self) {
        self.restart(INITIAL_SIZE);
    }

    fn restart(&mut self, size: usize) {
        if self.epoch == u32::MAX {
            self.entries.clear();
            self.epoch = 0;
        }
        if self.entries.len() < size {
            self.entries.resize(size, (0, NodeId(0)));
        }
        self.epoch += 1;
        self.mask = size - 1;
        self.length = 0;
    }

    /// Looks for a node that equals `node` in all but its flags.
    #[inline]
    pub fn find(&self, nodes: &[Node], node: &Node) -> Lookup {
        let mut slot = hash(node) & self.mask;
        loop {
            let (epoch, id) = self.entries[slot];
            if epoch != self.epoch {
                return Lookup::Vacant(slot);
            }
            if (Node { flags: node.flags, ..nodes[id.index()] }) == *node {
                return Lookup::Found(id);
            }
            slot = (slot + 1) & self.mask;
        }
    }

    /// Fills a slot that `find` just reported as vacant.
    #[inline]
    pub fn insert(&mut self, nodes: &[Node], slot: usize, id: NodeId) {
        self.entries[slot] = (self.epoch, id);
        self.length += 1;
        if self.length * 2 > self.mask {
            self.grow(nodes);
        }
    }

    #[cold]
    fn grow(&mut self, nodes: &[Node]) {
        if self.mask + 1 == MAX_SIZE {
            return self.restart(MAX_SIZE);
        }
        let live = self.entries[..=self.mask].iter().filter(|entry| entry.0 == self.epoch);
        let members: Vec<NodeId> = live.map(|entry| entry.1).collect();
        self.restart((self.mask + 1) * 4);
        for id in members {
            if let Lookup::Vacant(slot) = self.find(nodes, &nodes[id.index()]) {
                self.insert(nodes, slot, id);
            }
        }
    }
}

#[inline]
fn hash(node: &Node) -> usize {
    let [a, b, c] = node.operands.map(|id| id.0 as u64);
    let head = node.op.index() as u64 | (node.code as u64) << 16 | (node.ty.to_raw() as u64) << 24;
    let left = (a | b << 32) ^ head.rotate_left(20) ^ 0x243f_6a88_85a3_08d3;
    let right = node.payload ^ c << 24 ^ 0x9e37_79b9_7f4a_7c15;
    let product = left as u128 * right as u128;
    (((product >> 64) as u64 ^ product as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize
}
