//! Webs: values that share one place, since moves connect them and they are never live at once.

use super::Input;
use super::body::{Body, Move};
use super::liveness::{Liveness, Segment, Segments, append};
use super::uses::{End, Use, UseKind};
use super::values::{Origin, Value, Values, agree, wider};
use crate::support::{Groups, NONE, reset};
use std::cmp::Reverse;
use std::hint::select_unpredictable;

/// A use costs this much less if the one before it would have loaded the value already.
const REPEATED: f32 = 0.25;
/// A move to or from the frame costs nothing more, unless the move could have been left out.
const MOVED: f32 = 0.5;
/// Coalescing may compare and shift this many segments for each move. The rarest moves then stay.
const WORK: usize = 512;

/// What a use of each kind costs in the frame: for a load, for a store, and in any case.
const PRICES: [[f32; 3]; UseKind::Wish as usize + 1] = {
    let mut prices = [[0.0, 0.0, MOVED]; _];
    prices[UseKind::Read as usize] = [1.0, 0.0, 0.0];
    prices[UseKind::Write as usize] = [0.0, 1.0, 0.0];
    prices[UseKind::Early as usize] = [0.0, 1.0, 0.0];
    prices[UseKind::Modify as usize] = [1.0, 1.0, 0.0];
    prices[UseKind::Wish as usize] = [0.0; 3];
    prices
};

/// What the uses of a web come to.
#[derive(Clone, Copy)]
pub struct Tally {
    pub cost: f32,
    /// Some move has a physical register at its other end.
    pub is_pinned: bool,
    /// Tells the stretch between labels and calls in which it last needed a register.
    stretch: u32,
    is_dirty: bool,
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
    pub tallies: Vec<Tally>,
    later: Vec<Segment>,
    /// Each move's weight and number as one key, and its two values.
    candidates: Vec<(u64, u32, u32)>,
}

impl Webs {
    pub fn build(
        &mut self,
        input: Input,
        values: &mut Values,
        body: &mut Body,
        liveness: &mut Liveness,
    ) {
        std::mem::swap(&mut self.segments, &mut liveness.segments);
        std::mem::swap(&mut self.all, &mut values.all);
        if input.limits.framed != 0 {
            let bare = (0..).zip(&mut self.all).filter(|own| {
                liveness.home(own.0) != NONE && !input.is_framed(liveness.home(own.0))
            });
            bare.for_each(|(_, value)| value.allowed &= !input.limits.framed_cells);
        }
        self.leaders.clear();
        self.leaders.extend(0..self.all.len() as u32);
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
        self.collect_uses(body);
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
        let mut add = |frequency: f32, own: &Move| {
            if let (End::Value(to), End::Value(from)) = (own.to, own.from)
                && self.all[from as usize].origin == Origin::Computed
            {
                candidates.push((
                    (frequency.to_bits() as u64) << 32 | !(candidates.len() as u32) as u64,
                    to,
                    from,
                ));
            }
        };
        for (edge, own) in (0..).zip(&flow.edges).filter(|own| !body.phis.of(own.0).is_empty()) {
            // A move on an edge that has no block of its own yet also costs a jump.
            let frequency = flow.edge_frequency(edge)
                * if flow.outgoing(own.from).len() > 1 { 2.0 } else { 1.0 };
            if input.is_framed(own.from) == input.is_framed(own.to) {
                body.phis.of(edge).iter().for_each(|phi| add(frequency, phi));
            }
        }
        body.moves
            .iter()
            .for_each(|(node, own)| add(flow.frequency(body.nodes[*node as usize].block), own));
        candidates.sort_unstable_by_key(|own| Reverse(own.0));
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
        let meets = |own: &Segment| {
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
        let mut added = added.iter().copied().peekable();
        self.later.clear();
        self.later.extend_from_slice(&all[first..]);
        all.truncate(first);
        for &own in &self.later {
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

    /// Prices the uses and sorts them by web. A move within one web is none.
    fn collect_uses(&mut self, body: &mut Body) {
        let none = self.all.len() as u32;
        reset(
            &mut self.tallies,
            self.all.len(),
            Tally { cost: 0.0, is_pinned: false, stretch: NONE, is_dirty: false },
        );
        for own in &mut body.uses {
            let (web, kind) = (self.leaders[own.owner as usize], own.kind);
            let other = if let Some(End::Value(other)) = own.other { other } else { own.owner };
            let is_within = !kind.needs_register()
                & matches!(own.other, Some(End::Value(_)))
                & (self.leaders[other as usize] == web);
            let (value, tally, node) = (
                &self.all[web as usize],
                &mut self.tallies[web as usize],
                body.nodes[own.point as usize / 2],
            );
            let (is_repeated, is_remade) =
                (tally.stretch == node.block + node.calls, value.origin != Origin::Computed);
            let [loads, stores, moves] = PRICES[kind as usize];
            let load = [1.0, REPEATED][usize::from(is_repeated)] * value.reload_cost as f32;
            let store = [1.0, REPEATED, 0.0, 0.0]
                [usize::from(is_repeated & tally.is_dirty) + 2 * usize::from(is_remade)];
            own.cost = own.frequency
                * (loads * load + stores * store + moves)
                * [1.0, 0.0][usize::from(is_within)];
            own.owner = select_unpredictable(is_within, none, web);
            let is_held = kind.needs_register() & !(is_remade & kind.writes());
            let held = (node.block + node.calls, kind.writes() | (is_repeated & tally.is_dirty));
            (tally.stretch, tally.is_dirty) =
                select_unpredictable(is_held, held, (tally.stretch, tally.is_dirty));
            tally.cost += own.cost;
            tally.is_pinned |= matches!(own.other, Some(End::Physical(_)));
        }
        self.uses.fill_with(none as usize + 1, &body.uses, |own| own.owner, |&own| own);
    }
}
