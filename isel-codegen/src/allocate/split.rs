//! Pieces of webs, and the smaller ones that are tried when one gets no register.

use super::Input;
use super::body::Body;
use super::liveness::Segment;
use super::uses::{Use, UseKind};
use super::values::Origin;
use super::webs::Webs;
use crate::registers::{NO_SITE, Site};
use crate::support::{NONE, span};
use smallvec::SmallVec;
use std::ops::Range;

/// Added to each length, so that it hardly matters among short pieces.
const LEAST_LENGTH: f32 = 48.0;
/// The weight from which on a piece cannot be split.
pub const UNSPILLABLE: f32 = 1e30;
/// A web is offered for loops down to this depth, and then use by use.
const MAX_LOOP_DEPTH: u8 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// All of its web within a loop, or within the function. It may leave out the calls.
    Loop { index: u32, depth: u8, skips_calls: bool },
    /// From one use to another in the same block.
    Run,
}

#[derive(Clone)]
pub struct Piece {
    pub web: u32,
    pub segments: Range<u32>,
    /// Among all uses of all webs.
    pub uses: Range<u32>,
    pub extent: Extent,
    /// What its register saves.
    pub gain: f32,
    pub weight: f32,
    pub site: Site,
    pub evictions: u8,
    /// It is all of its web.
    pub is_whole: bool,
}

#[derive(Default)]
pub struct Pieces {
    pub all: Vec<Piece>,
    segments: Vec<Segment>,
}

/// What splitting reads.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub input: Input<'a>,
    pub body: &'a Body,
    pub webs: &'a Webs,
}

impl Pieces {
    pub fn clear(&mut self) {
        self.all.clear();
        self.segments.clear();
    }

    #[inline]
    pub fn segments(&self, piece: &Piece) -> &[Segment] {
        &self.segments[span(&piece.segments)]
    }

    /// Makes a piece of the segments from `first` on.
    #[inline]
    fn add(
        &mut self,
        context: Context,
        web: u32,
        first: usize,
        uses: Range<u32>,
        extent: Extent,
        price: f32,
    ) -> &mut Piece {
        let gain = context.uses(&uses).iter().map(|own| own.cost).sum::<f32>() - price;
        self.add_with_gain(web, first, uses, extent, gain)
    }

    #[inline]
    fn add_with_gain(
        &mut self,
        web: u32,
        first: usize,
        uses: Range<u32>,
        extent: Extent,
        gain: f32,
    ) -> &mut Piece {
        let length: u32 = self.segments[first..].iter().map(|own| own.end - own.start).sum();
        // Length counts for little: else many short pieces would keep out a long one that is used far more often.
        let (segments, weight) = (
            first as u32..self.segments.len() as u32,
            gain / (length as f32 + LEAST_LENGTH).sqrt().sqrt(),
        );
        self.all.push_mut(Piece {
            web,
            segments,
            uses,
            extent,
            gain,
            weight,
            site: NO_SITE,
            evictions: 0,
            is_whole: false,
        })
    }

    #[inline]
    pub fn add_whole(&mut self, context: Context, web: u32) {
        let (first, segments, body) =
            (self.segments.len(), &context.webs.segments[web as usize], context.body);
        match segments[..] {
            [only] => self.segments.push(only),
            _ => self.segments.extend_from_slice(segments),
        }
        let is_local =
            body.at(segments[0].start).block == body.at(segments[segments.len() - 1].end - 1).block;
        let extent = if is_local {
            Extent::Run
        } else {
            Extent::Loop { index: 0, depth: 0, skips_calls: false }
        };
        self.add_with_gain(
            web,
            first,
            context.webs.uses.range(web),
            extent,
            context.webs.tallies[web as usize].cost,
        )
        .is_whole = true;
    }

    /// Adds the pieces that take the place of one.
    pub fn split(&mut self, context: Context, index: u32) {
        let piece = self.all[index as usize].clone();
        let (web, uses) = (piece.web, piece.uses.clone());
        match piece.extent {
            Extent::Loop { index, depth, skips_calls }
                if context.webs.may_move_on_edges && depth < MAX_LOOP_DEPTH =>
            {
                let inner: SmallVec<[Inner; 4]> =
                    context.inner_loops(index, &uses).filter(|inner| inner.gain > 0.0).collect();
                if !skips_calls {
                    let (holes, price) = context.holes(web, self.segments(&piece), &uses);
                    if !holes.is_empty()
                        && price < piece.gain - inner.iter().map(|inner| inner.gain).sum::<f32>()
                    {
                        return self.add_without(
                            context,
                            &piece,
                            &holes,
                            price,
                            Extent::Loop { index, depth, skips_calls: true },
                        );
                    }
                }
                let mut done = uses.start;
                for Inner { index, points, uses, price, .. } in inner {
                    self.add_runs(context, web, done..uses.start);
                    let first = self.segments.len();
                    self.segments.extend(context.within(web, points));
                    done = uses.end;
                    self.add(
                        context,
                        web,
                        first,
                        uses,
                        Extent::Loop { index, depth: depth + 1, skips_calls: false },
                        price,
                    );
                }
                self.add_runs(context, web, done..uses.end)
            }
            Extent::Run if !piece.is_whole => self.halve(context, web, uses),
            _ => self.add_runs(context, web, uses),
        }
    }

    fn add_without(
        &mut self,
        context: Context,
        piece: &Piece,
        holes: &[Segment],
        price: f32,
        extent: Extent,
    ) {
        let (first, mut holes) = (self.segments.len(), holes.iter().peekable());
        for index in span(&piece.segments) {
            let Segment { mut start, end } = self.segments[index];
            while let Some(hole) = holes.next_if(|hole| hole.start < end) {
                self.segments
                    .extend((start < hole.start).then_some(Segment { start, end: hole.start }));
                start = hole.end;
            }
            self.segments.extend((start < end).then_some(Segment { start, end }));
        }
        let paid = context.uses(&piece.uses).iter().map(|own| own.cost).sum::<f32>() - piece.gain;
        self.add(context, piece.web, first, piece.uses.clone(), extent, paid + price);
    }

    /// A piece for the uses in each block, or between two calls.
    fn add_runs(&mut self, context: Context, web: u32, uses: Range<u32>) {
        let key = |own: &Use| {
            let node = context.body.at(own.point);
            (node.block, node.calls)
        };
        let mut start = uses.start;
        for run in context.uses(&uses).chunk_by(|a, b| key(a) == key(b)) {
            self.add_run(context, web, start..start + run.len() as u32);
            start += run.len() as u32;
        }
    }

    /// Cuts a run at the longest distance between two uses near its middle.
    fn halve(&mut self, context: Context, web: u32, uses: Range<u32>) {
        let all = context.uses(&uses);
        let merit = |&cut: &usize| {
            (
                is_apart(&all[cut - 1], &all[cut]),
                (all.len() / 4..=all.len() * 3 / 4).contains(&cut),
                all[cut].point - all[cut - 1].point,
            )
        };
        let cut = uses.start + (1..all.len()).max_by_key(merit).unwrap_or(0) as u32;
        self.add_run(context, web, uses.start..cut);
        self.add_run(context, web, cut..uses.end);
    }

    fn add_run(&mut self, context: Context, web: u32, mut uses: Range<u32>) {
        let is_remade = context.webs.all[web as usize].origin != Origin::Computed;
        let is_anchor = |own: &Use| own.kind.is_at_node() && !(is_remade && own.kind.writes());
        let all = context.uses(&uses);
        let (Some(first), Some(last)) =
            (all.iter().position(is_anchor), all.iter().rposition(is_anchor))
        else {
            return;
        };
        uses = uses.start + first as u32..uses.start + last as u32 + 1;
        let all = &all[first..=last];
        if !all.iter().any(|own| own.kind.needs_register()) {
            return;
        }
        let end = all.iter().filter(|own| is_anchor(own)).map(Use::end).max().unwrap_or(0);
        let first = self.segments.len();
        self.segments.extend(context.within(web, Segment { start: all[0].point, end }));
        let cannot_split = all.windows(2).all(|pair| !is_apart(&pair[0], &pair[1]));
        // It takes the first load and the last store as they are.
        let price = all[0].cost;
        let piece = self.add(context, web, first, uses, Extent::Run, price);
        if cannot_split {
            // One that has few sites to choose from goes first.
            let value = &context.webs.all[web as usize];
            let sites = context.input.isa.registers.class(value.class).order.len().max(1) as f32;
            let cells = context
                .input
                .isa
                .registers
                .class(value.class)
                .order
                .first()
                .map_or(1, |&site| context.input.isa.registers.cells(site).count_ones());
            piece.weight = UNSPILLABLE
                * (cells as f32 + 1.0 / sites.min(value.allowed.count_ones() as f32).max(1.0));
        }
    }
}

/// Whether two uses that follow each other can be in different pieces.
fn is_apart(earlier: &Use, later: &Use) -> bool {
    let is_tie = earlier.kind == UseKind::MoveTo
        && later.kind == UseKind::Modify
        && later.point == earlier.point + 1;
    later.kind.is_at_node() && earlier.end() <= later.point && !is_tie
}

/// A loop in which a web has uses.
struct Inner {
    index: u32,
    points: Segment,
    uses: Range<u32>,
    /// What the loads and stores around it cost.
    price: f32,
    gain: f32,
}

impl<'a> Context<'a> {
    #[inline]
    pub fn uses(self, range: &Range<u32>) -> &'a [Use] {
        &self.webs.uses.items[span(range)]
    }

    fn within(self, web: u32, points: Segment) -> impl Iterator<Item = Segment> {
        let all = &self.webs.segments[web as usize];
        let inside = all[all.partition_point(|own| own.end <= points.start)..]
            .iter()
            .take_while(move |own| own.start < points.end);
        inside.map(move |own| Segment {
            start: own.start.max(points.start),
            end: own.end.min(points.end),
        })
    }

    /// Those that lie directly in the loop `outer`.
    fn inner_loops(self, outer: u32, uses: &Range<u32>) -> impl Iterator<Item = Inner> {
        let (flow, mut rest) = (self.input.flow, uses.clone());
        std::iter::from_fn(move || {
            loop {
                let first = self.uses(&rest).first()?;
                let around = std::iter::successors(
                    Some(flow.blocks[self.body.at(first.point).block as usize].in_loop),
                    |&own| Some(flow.loops[own as usize].parent).filter(|&own| own != NONE),
                );
                let Some(index) =
                    around.take_while(|&own| own != outer).take(4 * MAX_LOOP_DEPTH as usize).last()
                else {
                    rest.start += 1;
                    continue;
                };
                let own = &flow.loops[index as usize];
                let points = Segment {
                    start: self.body.points(own.blocks.start).start,
                    end: self.body.points(own.blocks.end - 1).end,
                };
                if own.parent != outer {
                    rest.start += 1;
                    continue;
                }
                let count = self.uses(&rest).partition_point(|own| own.point < points.end) as u32;
                let uses = rest.start..rest.start + count;
                rest.start += count;
                let is_dirty = self.uses(&uses).iter().any(|own| own.kind.writes());
                let price = own.entries * if is_dirty { 2.0 } else { 1.0 };
                let gain = self.uses(&uses).iter().map(|own| own.cost).sum::<f32>() - price;
                return Some(Inner { index, points, uses, price, gain });
            }
        })
    }

    /// The stretches around the calls that a piece outlives, each from one use to the next within a
    /// block, and what it costs to be in the frame there.
    fn holes(
        self,
        web: u32,
        segments: &[Segment],
        uses: &Range<u32>,
    ) -> (SmallVec<[Segment; 8]>, f32) {
        let (body, flow, uses) = (self.body, self.input.flow, self.uses(uses));
        let (mut holes, mut reloads) = (SmallVec::<[Segment; 8]>::new(), 0.0);
        for segment in segments {
            let calls = body.calls[body.at(segment.start).calls as usize..]
                .iter()
                .map(|&call| 2 * call + 1);
            for point in calls
                .take_while(|&point| point < segment.end)
                .filter(|&point| point > segment.start)
            {
                if holes.last().is_some_and(|last| point < last.end) {
                    continue;
                }
                let (block, next) =
                    (body.at(point).block, uses.partition_point(|own| own.point < point));
                let inside = body.points(block);
                let start = uses[..next]
                    .iter()
                    .rev()
                    .find(|own| own.kind.is_at_node())
                    .map_or(0, Use::end)
                    .max(inside.start + 2);
                let end = uses[next..]
                    .iter()
                    .find(|own| own.kind.is_at_node())
                    .map_or(NONE, |own| own.point)
                    .min(inside.end - 2);
                holes.push(Segment { start: start.max(segment.start), end: end.min(segment.end) });
                reloads += flow.frequency(block);
            }
        }
        let writes =
            uses.iter().filter(|own| own.kind.writes()).map(|own| own.frequency).sum::<f32>();
        let is_remade = self.webs.all[web as usize].origin != Origin::Computed;
        let stores = if is_remade { 0.0 } else { writes.min(reloads) };
        (holes, reloads + stores)
    }
}
