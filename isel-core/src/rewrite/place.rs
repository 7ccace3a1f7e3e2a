//! Where a load or store goes, as far as its address tells.

use crate::graph::{Dag, Node, NodeId};
use crate::machine::Placement;
use crate::symbol::Symbol;
use isel_ops::{Const, Flags, Op};

/// How many constants are taken off an address.
const MAX_OFFSETS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Base {
    Zero,
    Symbol(Symbol),
    /// A stack object that overlaps no other.
    Local(u64),
    Value(NodeId),
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    base: Base,
    pub offset: Const,
    pub bytes: u32,
    space: u16,
    is_invariant: bool,
}

pub(super) fn address_of(access: &Node) -> NodeId {
    access.operands[access.count as usize - 1]
}

impl Place {
    pub fn of(dag: &Dag, access: &Node) -> Place {
        let mut id = address_of(access);
        let mut offset = Const::new(0, dag.node(id).ty.bits());
        for _ in 0..MAX_OFFSETS {
            let Node { op: Op::ADD, operands: [base, added, _], .. } = *dag.node(id) else { break };
            if dag.node(added).op != Op::CONST {
                break;
            }
            (id, offset) = (base, offset + dag.node(added).constant());
        }
        let node = dag.node(id);
        let is_local = || dag.frame.objects[node.payload as usize].placement == Placement::Local;
        let (base, more) = match node.op {
            Op::CONST => (Base::Zero, node.constant().signed()),
            Op::SYMBOL => (Base::Symbol(node.symbol()), node.symbol_offset() as i64),
            Op::SLOT if is_local() => (Base::Local(node.payload), 0),
            _ => (Base::Value(id), 0),
        };
        let (bytes, is_invariant) =
            (access.narrow().bytes(), access.flags.contains(Flags::INVARIANT));
        Place { base, offset: offset + more, bytes, space: access.space(), is_invariant }
    }

    /// Whether their offsets count from the same address.
    pub fn is_beside(&self, other: &Place) -> bool {
        (self.base, self.space) == (other.base, other.space)
    }

    /// Whether no access beside the one touches memory of an access beside the other, or only
    /// memory that never changes.
    pub fn is_apart(&self, other: &Place) -> bool {
        self.is_invariant
            || other.is_invariant
            || matches!((self.base, other.base), (Base::Local(a), Base::Local(b)) if a != b)
    }

    pub fn may_alias(&self, other: &Place) -> bool {
        // The distance wraps, as addresses do.
        let overlaps = || {
            (1 - other.bytes as i64..self.bytes as i64)
                .contains(&(other.offset - self.offset).signed())
        };
        !self.is_apart(other) && (!self.is_beside(other) || overlaps())
    }
}
