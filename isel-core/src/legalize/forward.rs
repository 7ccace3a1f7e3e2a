//! Loads of what has just been stored.

use super::{Above, Legalizer};
use crate::graph::{Access, NodeId, Value};
use isel_ops::{Flags, Op, Ordering, Type};

/// How many stores to other stack slots are looked past.
const MAX_STORES: usize = 6;

impl<A: Above> Legalizer<'_, A> {
    /// The value that a plain store of this block has left at an address.
    #[inline]
    pub(super) fn stored_at(&self, ty: Type, address: Value, access: Access) -> Option<Value> {
        let (dag, mut last) = (&*self.graph.dag, self.graph.chain);
        for _ in 0..MAX_STORES {
            if last == NodeId::NONE || last < self.graph.block_start {
                return None;
            }
            let store = Some(dag.node(last)).filter(|node| node.op == Op::STORE)?;
            let [value, at, _] = store.operands;
            if store.ordering() != Ordering::Plain {
                return None;
            } else if at == address.node {
                let held = if ty.is_int() { self.legality.register_type(ty)? } else { ty };
                let is_alike = store.narrow() == ty
                    && dag.node(value).ty == held
                    && store.space() == access.space;
                let is_volatile = (store.flags | access.flags).contains(Flags::VOLATILE);
                let may_skip = !is_volatile
                    && !self.keeps_values
                    && !self.graph.as_read
                    && self.expanding.is_none();
                return (is_alike && may_skip).then_some(Value { node: value, ty });
            }
            let [own, other] = [address.node, at].map(|id| dag.node(id));
            if own.op != Op::SLOT || other.op != Op::SLOT || own.payload == other.payload {
                return None;
            }
            last = dag.facts[last.index()].chain;
        }
        None
    }
}
