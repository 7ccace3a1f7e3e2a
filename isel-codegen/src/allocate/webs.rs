//! Webs: values that share one place, since moves connect them and they are never live at once.

use super::Input;
use super::body::{Access, Body, End, Move};
use super::liveness::{Liveness, Segments, append, takes_room};
use super::values::{Origin, Value, Values, agree, wider};
use crate::support::Groups;
use isel_core::Subreg;

/// A use costs this much less if the one before it would have loaded the value already.
const REPEATED: f32 = 0.25;
/// A move to or from the frame costs nothing more, unless the move could have been left out.
const MOVED: f32 = 0.5;
/// Coalescing may compare and shift this many segments for each move. The rarest moves then stay.
const WORK: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UseKind {
    Read,
    Write,
    Early,
    Modify,
    /// These two take the frame as well as a register.
    MoveFrom,
    MoveTo,
    /// And these two happen on an edge.
    EdgeFrom,
    EdgeTo,
    /// It only says what register would be good.
    Wish,
}

impl UseKind {
    #[inline]
    pub fn needs_register(self) -> bool {
        matches!(self, UseKind::Read | UseKind::Write | UseKind::Early | UseKind::Modify)
    }

    #[inline]
    pub fn writes(self) -> bool {
        matches!(
            self,
            UseKind::Write | UseKind::Early | UseKind::Modify | UseKind::MoveTo | UseKind::EdgeTo
        )
    }

    #[inline]
    pub fn is_at_node(self) -> bool {
        !matches!(self, UseKind::EdgeFrom | UseKind::EdgeTo | UseKind::Wish)
    }
}

#[derive(Clone, Copy)]
pub struct Use {
    pub point: u32,
    pub kind: UseKind,
    pub frequency: f32,
    /// What it costs if the web is in the frame.
    pub cost: f32,
    /// For a move: its other end, and the part of the web that it concerns.
    pub other: Option<End>,
    pub part: Option<Subreg>,
}

/// A web has the number of one of its values.
#[derive(Default)]
pub struct Webs {
    leaders: Vec<u32>,
    pub all: Vec<Value>,
    pub segments: Vec<Segments>,
    /// In the order of their points.
    pub uses: Groups<Use>,
    /// A web may be in different places on the two sides of an edge.
    pub may_move_on_edges: bool,
    pairs: Vec<(u32, Use)>,
    candidates: Vec<(f32, u32, u32)>,
}

impl Webs {
    pub fn build(&mut self, input: Input, values: &Values, body: &Body, liveness: &mut Liveness) {
        std::mem::swap(&mut self.segments, &mut liveness.segments);
        self.all.clone_from(&values.all);
        self.leaders.clear();
        self.leaders.extend(0..values.all.len() as u32);
        self.may_move_on_edges =
            !body.has_shared_entries && !liveness.is_rough && !input.limits.returns_twice;
        for &(a, b) in &body.forced {
            self.join(input, a, b, true);
        }
        // After a second return, a value must still be where it was at the first.
        if !input.limits.returns_twice {
            self.coalesce(input, body);
        }
        for value in 0..self.leaders.len() as u32 {
            self.leaders[value as usize] = self.find(value);
        }
        self.collect_uses(input, values, body);
    }

    #[inline]
    pub fn of(&self, value: u32) -> u32 {
        self.leaders[value as usize]
    }

    fn find(&mut self, mut value: u32) -> u32 {
        while self.of(value) != value {
            self.leaders[value as usize] = self.of(self.of(value));
            value = self.of(value);
        }
        value
    }

    fn coalesce(&mut self, input: Input, body: &Body) {
        let (flow, mut candidates) = (input.flow, std::mem::take(&mut self.candidates));
        let mut add = |frequency: f32, moves: &[Move]| {
            for own in moves {
                if let (End::Value(to), End::Value(from)) = (own.to, own.from)
                    && self.all[from as usize].origin == Origin::Computed
                {
                    candidates.push((frequency, to, from));
                }
            }
        };
        for edge in 0..flow.edges.len() as u32 {
            // A move on an edge that has no block of its own yet also costs a jump.
            let is_critical = flow.outgoing(flow.edges[edge as usize].from).len() > 1;
            add(
                flow.edge_frequency(edge) * if is_critical { 2.0 } else { 1.0 },
                body.phis.of(edge),
            );
        }
        (0..)
            .zip(&body.nodes)
            .for_each(|(node, own)| add(flow.frequency(own.block), body.moves.of(node)));
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut budget = WORK * candidates.len();
        for (_, to, from) in candidates.drain(..) {
            let Some(left) = budget.checked_sub(self.join(input, to, from, false)) else { break };
            budget = left;
        }
        self.candidates = candidates;
    }

    /// Gives the number of segments that it looked at.
    fn join(&mut self, input: Input, a: u32, b: u32, is_forced: bool) -> usize {
        let (registers, [mut a, mut b]) =
            (&input.isa.registers, [a, b].map(|value| self.find(value) as usize));
        if a == b {
            return 0;
        }
        if self.segments[a].len() < self.segments[b].len() {
            (a, b) = (b, a);
        }
        let (long, short) = (self.all[a], self.all[b]);
        let shares_sites = long.class == short.class
            || (registers.class(long.class).is_single && registers.class(short.class).is_single);
        let meets = |own: &super::liveness::Segment| {
            let others = &self.segments[a];
            others
                .get(others.partition_point(|other| other.end <= own.start))
                .is_some_and(|other| other.start < own.end)
        };
        let compared = self.segments[b].len();
        let may_join = || {
            shares_sites
                && agree(long.allowed, short.allowed)
                && !self.segments[b].iter().any(meets)
        };
        if !is_forced && !may_join() {
            return compared;
        }
        let (added, all) = (std::mem::take(&mut self.segments[b]), &mut self.segments[a]);
        let first = added
            .first()
            .map_or(all.len(), |first| all.partition_point(|other| other.start < first.start));
        let shifted = all.len() - first;
        let (later, mut added): (Segments, _) =
            (all.drain(first..).collect(), added.into_iter().peekable());
        for own in later {
            std::iter::from_fn(|| added.next_if(|other| other.start < own.start))
                .for_each(|other| append(all, other));
            append(all, own);
        }
        added.for_each(|other| append(all, other));
        self.all[a] = Value {
            allowed: long.allowed & short.allowed,
            class: wider(registers, long.class, short.class),
            ..long
        };
        self.leaders[b] = a as u32;
        compared + shifted
    }

    #[inline]
    fn note(&mut self, value: u32, point: u32, kind: UseKind, frequency: f32) -> &mut Use {
        let own = Use { point, kind, frequency, cost: frequency, other: None, part: None };
        &mut self.pairs.push_mut((self.of(value), own)).1
    }

    /// One end of a move, unless the move is within one web.
    #[inline]
    fn note_end(
        &mut self,
        [own, other]: [End; 2],
        point: u32,
        kinds: [UseKind; 2],
        frequency: f32,
    ) {
        let Some(value) = own.value() else { return };
        if matches!((own, other), (End::Value(a), End::Value(b)) if self.of(a) == self.of(b)) {
            return;
        }
        let noted =
            self.note(value, point, kinds[usize::from(!matches!(own, End::Value(_)))], frequency);
        (noted.other, noted.part) =
            (Some(other), if let End::Part(_, subreg) = own { Some(subreg) } else { None });
    }

    fn collect_uses(&mut self, input: Input, values: &Values, body: &Body) {
        use UseKind::*;
        let (flow, mut wishes) = (input.flow, body.wishes.iter().peekable());
        self.pairs.clear();
        for block in 0..flow.blocks.len() as u32 {
            let (points, frequency) = (body.points(block), flow.frequency(block));
            for &edge in flow.incoming.of(block) {
                body.phis.of(edge).iter().for_each(|phi| {
                    self.note_end(
                        [phi.to, phi.from],
                        points.start,
                        [EdgeTo; 2],
                        flow.edge_frequency(edge),
                    )
                });
            }
            for node in points.start / 2..points.end / 2 {
                let (read, write, moves) = (2 * node, 2 * node + 1, body.moves.of(node));
                for own in moves.iter().filter(|own| takes_room(values, own.from).is_some()) {
                    self.note_end([own.from, own.to], read, [MoveFrom, Read], frequency);
                }
                for own in moves {
                    let (point, kind) = if own.modifies { (read, Modify) } else { (write, Write) };
                    self.note_end([own.to, own.from], point, [MoveTo, kind], frequency);
                }
                // Results come first among the operands, but last in time.
                for &access in body.accesses_of(&body.nodes[node as usize]).iter().rev() {
                    match access {
                        Access::Read(value) => _ = self.note(value, read, Read, frequency),
                        Access::Write(value) => _ = self.note(value, write, Write, frequency),
                        Access::Early(value) => _ = self.note(value, read, Early, frequency),
                        Access::Modify(value) => _ = self.note(value, read, Modify, frequency),
                        _ => {}
                    }
                }
                while let Some(&(_, result, operand)) = wishes.next_if(|wish| {
                    wish.0 <= node && body.nodes[node as usize].kind != super::body::NodeKind::Moves
                }) {
                    self.note_end(
                        [End::Value(result), End::Value(operand)],
                        write,
                        [Wish; 2],
                        frequency * REPEATED,
                    );
                }
            }
            for edge in flow.blocks[block as usize].edges.clone() {
                for phi in
                    body.phis.of(edge).iter().filter(|phi| takes_room(values, phi.from).is_some())
                {
                    self.note_end(
                        [phi.from, phi.to],
                        points.end - 1,
                        [EdgeFrom; 2],
                        flow.edge_frequency(edge),
                    );
                }
            }
        }
        self.uses.fill(self.all.len(), &self.pairs);
        (0..self.all.len() as u32).for_each(|web| self.price(body, web));
    }

    fn price(&mut self, body: &Body, web: u32) {
        let (range, is_remade) =
            (self.uses.range(web), self.all[web as usize].origin != Origin::Computed);
        let (mut last, mut is_dirty) = (None, false);
        for own in &mut self.uses.items[crate::support::span(&range)] {
            let node = body.at(own.point);
            let is_repeated = last == Some((node.block, node.calls));
            let (load, store) = (
                if is_repeated { REPEATED } else { 1.0 },
                if is_repeated && is_dirty { REPEATED } else { 1.0 },
            );
            own.cost *= match own.kind {
                UseKind::Wish => 0.0,
                UseKind::Read => load * self.all[web as usize].reload_cost as f32,
                UseKind::Write | UseKind::Early if is_remade => 0.0,
                UseKind::Write | UseKind::Early => store,
                UseKind::Modify => load + store,
                _ => MOVED,
            };
            if own.kind.needs_register() && !(is_remade && own.kind.writes()) {
                (last, is_dirty) = (
                    Some((node.block, node.calls)),
                    own.kind.writes() || (is_repeated && is_dirty),
                );
            }
        }
    }
}
