//! The points at which each value is live.

use super::Input;
use super::body::{Access, Body, End, Move};
use super::values::{Origin, Values};
use crate::support::{Groups, NONE, reset};
use smallvec::SmallVec;

/// For each node, so many visits of blocks are spent on exact answers. The values that are left
/// over count as live to the end of the function, which keeps the time linear.
const VISITS_PER_NODE: usize = 96;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segment {
    pub start: u32,
    pub end: u32,
}

/// Ascending, and apart from each other.
pub type Segments = SmallVec<[Segment; 2]>;

#[inline]
pub fn append(segments: &mut Segments, next: Segment) {
    match segments.last_mut() {
        Some(last) if last.end >= next.start => last.end = last.end.max(next.end),
        _ => segments.push(next),
    }
}

#[derive(Default)]
pub struct Liveness {
    /// Empty for a value that needs no place.
    pub segments: Vec<Segments>,
    /// Some values are taken to be live where they are not.
    pub is_rough: bool,
    /// Each value from its definition to its last use in that block.
    own: Vec<Segment>,
    /// The ends of its uses in other blocks.
    distant: Groups<u32>,
    pairs: Vec<(u32, u32)>,
    /// For each block: the last value that was found live in it, and up to where.
    marks: Vec<(u32, u32)>,
}

/// Whether a move's source needs a place, unlike a constant that the move makes itself.
#[inline]
pub fn takes_room(values: &Values, from: End) -> Option<u32> {
    match from {
        End::Value(value) if values.all[value as usize].origin != Origin::Computed => None,
        _ => from.value(),
    }
}

impl Liveness {
    pub fn compute(&mut self, input: Input, values: &Values, body: &Body) {
        let (flow, count) = (input.flow, values.all.len());
        reset(&mut self.own, count, Segment { start: NONE, end: 0 });
        self.pairs.clear();
        for (edge, own) in (0..).zip(&flow.edges) {
            for to in body.phis.of(edge).iter().filter_map(|phi| phi.to.value()) {
                self.define(to, body.points(own.to).start);
            }
        }
        for block in 0..flow.blocks.len() as u32 {
            self.scan(input, values, body, block);
        }
        self.distant.fill(count, &self.pairs);
        reset(&mut self.marks, flow.blocks.len(), (NONE, 0));
        self.segments.clear();
        self.is_rough = false;
        let (mut budget, mut reached) = (VISITS_PER_NODE * body.nodes.len(), Vec::new());
        for value in 0..count as u32 {
            let (own, mut segments) = (self.own[value as usize], Segments::new());
            let is_unused = own.end == own.start.wrapping_add(1)
                && values.all[value as usize].origin != Origin::Computed;
            if own.start == NONE || (is_unused && self.distant.of(value).is_empty()) {
            } else if self.distant.of(value).is_empty() {
                segments.push(own);
            } else if budget == 0 {
                segments.push(Segment { start: own.start, end: 2 * body.nodes.len() as u32 });
                self.is_rough = true;
            } else {
                self.walk(input, body, value, &mut reached, &mut segments);
                budget = budget.saturating_sub(reached.len());
            }
            self.segments.push(segments);
        }
    }

    #[inline]
    fn define(&mut self, value: u32, point: u32) {
        self.own[value as usize] = Segment { start: point, end: point + 1 };
    }

    #[inline]
    fn reach(&mut self, value: u32, end: u32, block_start: u32) {
        match &mut self.own[value as usize] {
            own if own.start >= block_start => own.end = own.end.max(end),
            _ => self.pairs.push((value, end)),
        }
    }

    fn scan(&mut self, input: Input, values: &Values, body: &Body, block: u32) {
        let points = body.points(block);
        for node in points.start / 2..points.end / 2 {
            let (read, write) = (2 * node, 2 * node + 1);
            for &Move { to, from, modifies } in body.moves.of(node) {
                takes_room(values, from)
                    .into_iter()
                    .for_each(|from| self.reach(from, write, points.start));
                match to.value() {
                    Some(to) if modifies => self.reach(to, write + 1, points.start),
                    Some(to) => self.define(to, write),
                    None => {}
                }
            }
            for &access in body.accesses_of(&body.nodes[node as usize]) {
                match access {
                    Access::Read(value) => self.reach(value, write, points.start),
                    Access::Write(value) => self.define(value, write),
                    Access::Early(value) => {
                        self.own[value as usize] = Segment { start: read, end: write + 1 }
                    }
                    Access::Modify(value) => self.reach(value, write + 1, points.start),
                    _ => {}
                }
            }
        }
        for edge in input.flow.blocks[block as usize].edges.clone() {
            for from in body.phis.of(edge).iter().filter_map(|phi| takes_room(values, phi.from)) {
                self.reach(from, points.end, points.start);
            }
        }
    }

    /// Goes up from each distant use to the definition. `reached` gets the blocks on the way.
    fn walk(
        &mut self,
        input: Input,
        body: &Body,
        value: u32,
        reached: &mut Vec<u32>,
        segments: &mut Segments,
    ) {
        let (flow, mut own) = (input.flow, self.own[value as usize]);
        let home = body.at(own.start).block;
        reached.clear();
        for &end in self.distant.of(value) {
            let block = body.at(end - 1).block;
            reached.extend((self.marks[block as usize].0 != value).then_some(block));
            self.marks[block as usize] = (value, end);
        }
        let mut next = 0;
        while let Some(&block) = reached.get(next) {
            for from in flow.incoming.of(block).iter().map(|&edge| flow.edges[edge as usize].from) {
                let end = body.points(from).end;
                if from == home {
                    own.end = end;
                } else if std::mem::replace(&mut self.marks[from as usize], (value, end)).0 != value
                {
                    reached.push(from);
                }
            }
            next += 1;
        }
        segments.push(own);
        let mut add = |block: u32| {
            append(
                segments,
                Segment { start: body.points(block).start, end: self.marks[block as usize].1 },
            )
        };
        let last = reached.iter().copied().max().unwrap_or(home);
        if (last - home) as usize <= 8 * reached.len() {
            (home + 1..=last).filter(|&block| self.marks[block as usize].0 == value).for_each(add);
        } else {
            reached.sort_unstable();
            reached.iter().for_each(|&block| add(block));
        }
    }
}
