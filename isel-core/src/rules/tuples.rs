//! Lanes and halves that are subregisters, which need no rule.

use super::Emitter;
use crate::graph::{Dag, NodeId};
use crate::target::{Class, Subreg, Subtarget};
use isel_ops::meaning::lane_start;
use isel_ops::{Flags, Op, Type};
use smallvec::SmallVec;

pub(crate) enum Plan {
    /// The operand's register is the result's.
    Same(NodeId),
    Extract(NodeId, Subreg),
    Insert(NodeId, Subreg, NodeId),
    Sequence(SmallVec<[(Subreg, NodeId); 4]>),
}

/// The index of the bits from `start` on, if that part of `whole` is in `piece`'s register file.
fn part_at(
    subtarget: Subtarget,
    whole: Class,
    start: u32,
    (ty, class): (Type, Class),
) -> Option<Subreg> {
    let target = subtarget.target;
    let mut parts = target.tables.classes[whole.index()].parts.iter();
    let suits = |&&(index, own): &&(Subreg, Class)| {
        target.subreg_bits(index) == (start..start + ty.bits())
            && target.common_subclass(own, class).is_some()
    };
    parts.find(suits).map(|part| part.0)
}

/// Whether each lane of a vector is a register of its own.
pub(crate) fn is_tuple(subtarget: Subtarget, ty: Type) -> bool {
    subtarget.home(ty).is_some_and(|home| home.is_tuple) && subtarget.home(ty.lane()).is_some()
}

/// Whether a node only puts a register in the low part of a wider one. No rule beats that.
#[inline]
pub(crate) fn only_widens(dag: &Dag, subtarget: &Subtarget, id: NodeId) -> bool {
    let node = dag.node(id);
    node.op == Op::CONCAT
        && dag.node(node.operands[1]).op == Op::UNDEF
        && plan(dag, *subtarget, id).is_some()
}

/// How subregisters alone make a node, if they do.
pub(crate) fn plan(dag: &Dag, subtarget: Subtarget, id: NodeId) -> Option<Plan> {
    let node = dag.node(id);
    let (operands, is_big_endian) = (dag.operands_of(node), subtarget.target.is_big_endian());
    let (first, last) = (*operands.first()?, *operands.last()?);
    let (ty, from) = (node.ty, dag.node(first).ty);
    let class = |ty| {
        let home = subtarget.home(ty)?;
        Some(if node.flags.contains(Flags::DIVERGENT) { home.divergent } else { home.uniform })
    };
    // The nth piece of a whole. The halves of an integer do not depend on the byte order.
    let part = |whole: Type, piece: Type, index: u32| {
        let is_lane = piece.lane() == whole.lane() || !whole.is_vector();
        let pieces = Type::int(piece.bits())?
            .vector(whole.bits() / piece.bits())
            .filter(|all| is_lane && index < all.lanes())?;
        let start = lane_start(pieces, index, is_big_endian && whole.is_vector());
        part_at(subtarget, class(whole)?, start, (piece, class(piece)?))
    };
    let index = || {
        Some(dag.node(last)).filter(|index| index.op == Op::CONST).map(|index| index.payload as u32)
    };
    Some(match node.op {
        Op::BITCAST if class(ty)? == class(from)? => Plan::Same(first),
        Op::EXTRACT | Op::FIRST_LANE
            if ty.lanes() == from.lanes()
                && ty.bits() == from.bits()
                && class(ty)? == class(from)? =>
        {
            Plan::Same(first)
        }
        Op::EXTRACT => Plan::Extract(first, part(from, ty, index()?)?),
        Op::LOW_HALF | Op::HIGH_HALF => {
            Plan::Extract(first, part(from, ty, (node.op == Op::HIGH_HALF) as u32)?)
        }
        // Where only some lanes have an index, writing one may clear the others.
        Op::INSERT if is_tuple(subtarget, ty) => {
            Plan::Insert(first, part(ty, ty.lane(), index()?)?, operands[1])
        }
        op if op.is_build_vector()
            || matches!(op, Op::FIRST_LANE | Op::CONCAT | Op::BUILD_PAIR) =>
        {
            let given = (0..).zip(operands).filter(|(_, id)| dag.node(**id).op != Op::UNDEF);
            let parts = given.map(|(index, &id)| Some((part(ty, from, index)?, id)));
            Plan::Sequence(parts.collect::<Option<_>>()?)
        }
        _ => return None,
    })
}

impl Plan {
    /// The nodes that must be in registers.
    pub(crate) fn inputs(&self) -> SmallVec<[NodeId; 4]> {
        match *self {
            Plan::Same(value) | Plan::Extract(value, _) => [value].into_iter().collect(),
            Plan::Insert(whole, _, value) => [whole, value].into_iter().collect(),
            Plan::Sequence(ref parts) => parts.iter().map(|part| part.1).collect(),
        }
    }
}

impl Emitter<'_> {
    pub(crate) fn emit_plan(&mut self, plan: Plan) {
        let class = self.home(self.root);
        let result = match plan {
            Plan::Same(value) => self.value(value),
            Plan::Extract(whole, part) => {
                let value = self.value(whole);
                self.extract(value, part.0, self.home(whole).0)
            }
            Plan::Insert(whole, part, value) => {
                let (whole, value) = (self.value(whole), self.value(value));
                self.insert(class.0, whole, part.0, value)
            }
            Plan::Sequence(parts) if parts.is_empty() => self.undefined(class),
            Plan::Sequence(parts) => {
                let parts: SmallVec<[_; 4]> =
                    parts.iter().map(|&(part, value)| (part.0, self.value(value))).collect();
                self.sequence(class.0, &parts)
            }
        };
        self.define(0, result);
    }
}
