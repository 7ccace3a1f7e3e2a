//! Finds loads that can all happen at the first of them, and stores that can all happen at the last.

use super::fuse::{Member, fuse};
use super::live::{Live, footprint};
use super::place::Place;
use super::splice::Splice;
use crate::graph::{Dag, Node, NodeId};
use crate::rules::RuleTables;
use crate::target::{Class, Subtarget};
use isel_ops::device::Merge;
use isel_ops::signature::Effect;
use isel_ops::{Flags, Op, Ordering, Type};

// These limits keep the time linear.
const MAX_OPEN_GROUPS: usize = 8;
const MAX_MEMBERS: usize = 64;

/// Accesses of one kind and type, at offsets from one address.
struct Group {
    op: Op,
    ty: Type,
    flags: Flags,
    members: Vec<Member>,
    /// For loads: the stores that a new member would move above.
    passed: Vec<Place>,
    file: Class,
    max_pressure: u32,
    /// For loads, the highest pressure since the first. For stores, that just before the first.
    pressure: u32,
}

struct Search<'d> {
    dag: &'d Dag,
    subtarget: Subtarget,
    live: Live,
    open: Vec<Group>,
    closed: Vec<Group>,
}

/// The declarations that can merge such accesses of values of type `lane`.
pub(super) fn merges_for(
    subtarget: Subtarget,
    access: &Node,
    lane: Type,
) -> impl Iterator<Item = &'static Merge> + use<> {
    let wanted = (access.op, access.space(), lane);
    subtarget.target.tables.merges.iter().filter(move |merge| {
        (merge.op, merge.space, merge.ty.lane()) == wanted
            && subtarget.features.contains(merge.features)
    })
}

#[inline(never)]
pub(crate) fn merge_accesses(dag: &mut Dag, subtarget: Subtarget, rules: &'static RuleTables) {
    let live = Live::new(dag, subtarget);
    let mut search = Search { dag, subtarget, live, open: Vec::new(), closed: Vec::new() };
    let mut starts =
        dag.filled.iter().map(|block| dag.blocks[block.index()].nodes.start).peekable();
    for id in (0..dag.nodes.len() as u32).map(NodeId) {
        while starts.next_if_eq(&id.0).is_some() {
            search.close(|_| true);
        }
        if search.live.pass(dag, id) {
            search.visit(id);
            search.weigh();
        }
    }
    search.close(|_| true);
    let (groups, mut splice) = (search.closed, Splice::new(dag, subtarget, rules));
    groups.into_iter().for_each(|group| fuse(&mut splice, group.members));
    splice.finish();
}

impl Group {
    fn may_alias(&self, place: &Place) -> bool {
        self.members.iter().any(|member| member.place.may_alias(place))
    }

    /// Notes a store that later loads would pass. False if no load can.
    fn can_pass(&mut self, store: Place) -> bool {
        let own = &self.members[0].place;
        let is_beside = own.is_beside(&store) && self.passed.len() < MAX_MEMBERS;
        self.passed.extend(is_beside.then_some(store));
        is_beside || own.is_apart(&store)
    }
}

impl Search<'_> {
    fn close(&mut self, test: impl FnMut(&mut Group) -> bool) {
        self.closed.extend(self.open.extract_if(.., test).filter(|group| group.members.len() > 1));
    }

    fn visit(&mut self, id: NodeId) {
        let node = self.dag.node(id);
        let signature = self.subtarget.target.signature(node.op);
        if !matches!(node.op, Op::LOAD | Op::STORE) {
            return match signature.effect {
                effect if effect >= Effect::Writes => self.close(|_| true),
                Effect::Reads if !signature.internal => self.close(|group| group.op == Op::STORE),
                _ => {}
            };
        } else if node.flags.contains(Flags::VOLATILE) || node.ordering() != Ordering::Plain {
            return self.close(|_| true);
        }
        let place = Place::of(self.dag, node);
        self.close(|group| match group.op {
            Op::STORE => group.may_alias(&place),
            _ => node.op == Op::STORE && !group.can_pass(place),
        });
        let value = if node.op == Op::STORE { node.operands[0] } else { id };
        if self.dag.node(value).ty == node.narrow() {
            self.enlist(Member { id, place }, value);
        }
    }

    fn enlist(&mut self, member: Member, value: NodeId) {
        let node = self.dag.node(member.id);
        let (op, ty, flags) = (node.op, node.narrow(), node.flags & Flags::INVARIANT);
        let limits = merges_for(self.subtarget, node, ty).map(|merge| merge.max_pressure);
        let Some(max_pressure) = limits.min() else { return };
        let (file, lanes) = footprint(self.dag, self.subtarget, value);
        let now = self.live.lanes(file);
        let suits = |group: &Group| {
            (group.op, group.ty, group.flags) == (op, ty, flags)
                && group.members[0].place.is_beside(&member.place)
        };
        self.close(|group| {
            let is_too_far = op == Op::LOAD && group.pressure + lanes > max_pressure.max(now);
            let is_stale = || group.passed.iter().any(|store| store.may_alias(&member.place));
            suits(group) && (group.members.len() == MAX_MEMBERS || is_too_far || is_stale())
        });
        if let Some(group) = self.open.iter_mut().find(|group| suits(group)) {
            group.members.push(member);
            // The load is now live wherever the other groups' loads would move to.
            let others = self
                .open
                .iter_mut()
                .filter(|it| (it.op, op, it.file) == (Op::LOAD, Op::LOAD, file));
            return others.for_each(|group| group.pressure += lanes);
        }
        let (members, pressure) = (vec![member], if op == Op::STORE { now + lanes } else { now });
        let mut group =
            Group { op, ty, flags, members, passed: Vec::new(), file, max_pressure, pressure };
        // Earlier stores may yet move below this load.
        let stores = self.open.iter().filter(|other| op == Op::LOAD && other.op == Op::STORE);
        if stores.flat_map(|other| &other.members).all(|store| group.can_pass(store.place)) {
            if self.open.len() == MAX_OPEN_GROUPS {
                self.closed.push(self.open.remove(0));
            }
            self.open.push(group);
        }
    }

    /// Follows the pressure, and gives up on stores whose waiting values raise it too far.
    fn weigh(&mut self) {
        for index in (0..self.open.len()).rev() {
            let file = self.open[index].file;
            let waiting =
                self.open.iter().filter(|group| group.op == Op::STORE && group.file == file);
            let now =
                self.live.lanes(file) + waiting.map(|it| it.members.len() as u32).sum::<u32>();
            let group = &mut self.open[index];
            if group.op == Op::LOAD {
                group.pressure = group.pressure.max(now);
            } else if now > group.max_pressure.max(group.pressure + 1) {
                self.closed.push(self.open.remove(index));
            }
        }
    }
}
