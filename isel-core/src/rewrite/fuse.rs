//! Replaces runs of adjacent loads or stores by accesses to tuples.

use super::merge::merges_for;
use super::place::{Place, address_of};
use super::splice::Splice;
use crate::graph::{Dag, Node, NodeId};
use isel_ops::device::Merge;
use isel_ops::{Const, Op, Type};
use std::cmp::Reverse;

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub id: NodeId,
    pub place: Place,
}

/// Takes the longest tuples that fit, from the lowest address up. Any loads among the members may
/// move up to one another, and any stores down.
pub(super) fn fuse(splice: &mut Splice, mut members: Vec<Member>) {
    members.sort_by_key(|member| member.place.offset.signed());
    members.dedup_by_key(|member| member.place.offset.signed());
    let first = *splice.dag.node(members[0].id);
    let mut merges: Vec<&Merge> = merges_for(splice.subtarget, &first, first.narrow()).collect();
    merges.sort_by_key(|merge| Reverse(merge.ty.lanes()));
    let space = splice.subtarget.target.tables.device.space(first.space());
    let is_next = |a: &Member, b: &Member| a.place.offset + a.place.bytes as i64 == b.place.offset;
    for mut rest in members.chunk_by(is_next) {
        while rest.len() > 1 {
            let align = alignment(splice.dag, &rest[0], &members);
            let fused = merges.iter().find(|merge| {
                let Some(run) = rest.get(..merge.ty.lanes() as usize) else { return false };
                let replace = if first.op == Op::LOAD { replace_loads } else { replace_stores };
                align >= merge.align.max(space.alignment_for(merge.ty)) as u64
                    && splice.attempt(|splice| replace(splice, run, merge.ty, align)).is_some()
            });
            rest = &rest[fused.map_or(1, |merge| merge.ty.lanes() as usize)..];
        }
    }
}

/// What the address of a member is a multiple of, by all that the group tells.
fn alignment(dag: &Dag, member: &Member, group: &[Member]) -> u64 {
    let told_by = |other: &Member| {
        let node = dag.node(other.id);
        let zeros = (!dag.facts[address_of(node).index()].zeros).trailing_zeros().min(16);
        let distance = (other.place.offset - member.place.offset).unsigned();
        1 << (node.align().max(1 << zeros) | distance).trailing_zeros()
    };
    group.iter().map(told_by).max().unwrap_or(1)
}

fn widened(access: &Node, ty: Type, align: u64) -> Node {
    Node { payload: Node::access_payload(ty, access.space(), align), ..*access }
}

fn replace_loads(splice: &mut Splice, run: &[Member], ty: Type, align: u64) -> Option<()> {
    let (first, lowest) = (run.iter().map(|member| member.id).min()?, *splice.dag.node(run[0].id));
    let mut load = Node { ty, ..widened(&lowest, ty, align) };
    load.operands[0] = hoisted(splice, address_of(&lowest), first);
    let load = splice.add(first, load)?;
    for (lane, member) in (0..).zip(run) {
        let index = splice.immediate(member.id, Const::new(lane, 32), Type::I32);
        let lane = splice.operation(member.id, Op::EXTRACT, ty.lane(), &[load, index])?;
        splice.replace(member.id, lane);
    }
    Some(())
}

/// The same address, made before `anchor`. Only its constant offsets can be later, so there are
/// few nodes to repeat.
fn hoisted(splice: &mut Splice, id: NodeId, anchor: NodeId) -> NodeId {
    if id < anchor {
        return id;
    }
    let (mut node, mut facts) = (*splice.dag.node(id), splice.dag.facts[id.index()]);
    for index in 0..node.count as usize {
        node.operands[index] = hoisted(splice, node.operands[index], anchor);
    }
    facts.chain = splice.dag.facts[anchor.index()].chain;
    splice.push(anchor, node, facts)
}

fn replace_stores(splice: &mut Splice, run: &[Member], ty: Type, align: u64) -> Option<()> {
    let last = run.iter().map(|member| member.id).max()?;
    let values: Vec<NodeId> = run.iter().map(|it| splice.dag.node(it.id).operands[0]).collect();
    let mut store = widened(splice.dag.node(run[0].id), ty, align);
    store.operands[0] = splice.operation(last, Op::build_vector(run.len())?, ty, &values)?;
    let store = splice.add(last, store)?;
    run.iter().for_each(|member| splice.replace(member.id, store));
    Some(())
}
