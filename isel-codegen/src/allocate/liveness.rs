//! The points at which each value is live.
//!
//! Values that outlive their blocks are followed in *bands* of 64, with a bit for each.

use super::Input;
use super::body::Body;
use super::values::{Origin, Values};
use crate::flow::Flow;
use crate::support::{Groups, NONE, reset};
use smallvec::SmallVec;

/// For each node, so many visits of blocks are spent on exact answers. The values that are left
/// over count as live to the end of the function, which keeps the time linear.
const VISITS_PER_NODE: usize = 96;
const BAND: usize = u64::BITS as usize;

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

#[derive(Clone, Copy)]
struct Home {
    /// From the definition to the last use in that block.
    segment: Segment,
    block: u32,
    /// Its place among the travellers, if it is one.
    place: u32,
}

/// A use outside the block of the definition.
#[derive(Clone, Copy)]
struct Visit {
    place: u32,
    block: u32,
    end: u32,
}

/// What a block has of one band.
#[derive(Clone, Copy, Default)]
struct Bits {
    live_in: u64,
    live_out: u64,
    defined: u64,
    /// Live at its start, which its predecessors do not know yet.
    untold: u64,
}

#[derive(Default)]
pub struct Liveness {
    /// Empty for a value that needs no place.
    pub segments: Vec<Segments>,
    /// Some values are taken to be live where they are not.
    pub is_rough: bool,
    homes: Vec<Home>,
    /// The values that outlive their blocks.
    travellers: Vec<u32>,
    visits: Vec<Visit>,
    by_band: Groups<Visit>,
    bits: Vec<Bits>,
    found: Vec<Vec<Segment>>,
}

fn each_bit(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize % BAND)?;
        bits &= bits - 1;
        Some(bit)
    })
}

impl Liveness {
    pub fn compute(&mut self, Input { flow, .. }: Input, values: &Values, body: &Body) {
        self.find_homes(values.all.len(), body);
        self.segments.clear();
        self.segments.extend(self.homes.iter().zip(&values.all).map(
            |(&Home { segment, .. }, value)| {
                let is_unused = (segment.end == segment.start.wrapping_add(1))
                    & (value.origin != Origin::Computed);
                Segments::from_buf_and_len(
                    [segment; 2],
                    usize::from((segment.start != NONE) & !is_unused),
                )
            },
        ));
        let bands = self.travellers.len().div_ceil(BAND);
        self.by_band.fill_with(bands, &self.visits, |own| own.place / BAND as u32, |&own| own);
        reset(&mut self.bits, flow.blocks.len(), Bits::default());
        self.found.resize_with(BAND, Vec::new);
        let mut budget = VISITS_PER_NODE * body.nodes.len();
        let exact = (0..bands)
            .take_while(|&band| self.follow(flow, body, band, &mut budget).is_some())
            .count();
        self.is_rough = exact < bands;
        for &value in self.travellers.iter().skip(exact * BAND) {
            let segment = Segment {
                start: self.homes[value as usize].segment.start,
                end: 2 * body.nodes.len() as u32,
            };
            self.segments[value as usize] = Segments::from_slice(&[segment]);
        }
    }

    /// The block that defines a value, or `NONE`.
    #[inline]
    pub fn home(&self, value: u32) -> u32 {
        self.homes[value as usize].block
    }

    fn find_homes(&mut self, count: usize, body: &Body) {
        reset(
            &mut self.homes,
            count,
            Home { segment: Segment { start: NONE, end: 0 }, block: NONE, place: NONE },
        );
        self.travellers.clear();
        self.visits.clear();
        for own in &body.uses {
            let (home, block, defines) =
                (&mut self.homes[own.owner as usize], body.at(own.point).block, own.kind.defines());
            (home.segment.start, home.block) = std::hint::select_unpredictable(
                defines,
                (own.point, block),
                (home.segment.start, home.block),
            );
            if home.block >= block {
                home.segment.end = home.segment.end.max(own.end());
                continue;
            } else if home.place == NONE {
                home.place = self.travellers.len() as u32;
                self.travellers.push(own.owner);
            }
            self.visits.push(Visit { place: home.place, block, end: own.end() });
        }
    }

    /// Goes up from each visit of a band to the definition, unless the budget runs out.
    fn follow(&mut self, flow: &Flow, body: &Body, band: usize, budget: &mut usize) -> Option<()> {
        let (members, bits) =
            (self.travellers[band * BAND..].iter().take(BAND), &mut self.bits[..]);
        let (mut first, mut last) = (NONE, 0);
        for (bit, &value) in members.enumerate() {
            bits[self.homes[value as usize].block as usize].defined |= 1 << bit;
            first = first.min(self.homes[value as usize].block);
        }
        for own in self.by_band.of(band as u32) {
            let (block, bit) = (&mut bits[own.block as usize], 1 << (own.place as usize % BAND));
            (block.live_in, block.untold, last) =
                (block.live_in | bit, block.untold | bit, last.max(own.block));
        }
        // An edge that leads back asks for another sweep, from its source on.
        let mut again = last;
        while again > first {
            *budget = budget.checked_sub((again - first) as usize)?;
            for block in (first + 1..=std::mem::take(&mut again)).rev() {
                let untold = std::mem::take(&mut bits[block as usize].untold);
                if untold == 0 {
                    continue;
                }
                for from in
                    flow.incoming.of(block).iter().map(|&edge| flow.edges[edge as usize].from)
                {
                    let own = &mut bits[from as usize];
                    let passing = untold & !own.defined & !own.live_in;
                    *own = Bits {
                        live_in: own.live_in | passing,
                        live_out: own.live_out | untold,
                        untold: own.untold | passing,
                        ..*own
                    };
                    again = again.max(if (passing != 0) & (from >= block) { from } else { 0 });
                    last = last.max(from);
                }
            }
        }
        self.collect(body, band, first, last);
        Some(())
    }

    /// Turns the bits of these blocks into segments, and clears them.
    fn collect(&mut self, body: &Body, band: usize, first: u32, last: u32) {
        let (members, mut visits) =
            (&self.travellers[band * BAND..], self.by_band.of(band as u32).iter().peekable());
        let (mut open, mut starts, mut ends) = (0, [0; BAND], [0; BAND]);
        for block in first..=last {
            let (Bits { live_in, live_out, defined, .. }, start) =
                (std::mem::take(&mut self.bits[block as usize]), 2 * body.labels[block as usize]);
            if (open ^ live_in) | (live_in ^ live_out) == 0 {
                continue;
            }
            each_bit(open & !live_in)
                .for_each(|bit| self.found[bit].push(Segment { start: starts[bit], end: start }));
            each_bit(live_in & !open).for_each(|bit| starts[bit] = start);
            while let Some(own) = visits.next_if(|own| own.block <= block) {
                ends[own.place as usize % BAND] = own.end;
            }
            each_bit(live_in & !live_out).for_each(|bit| {
                self.found[bit].push(Segment { start: starts[bit], end: ends[bit] })
            });
            each_bit(defined)
                .for_each(|bit| starts[bit] = self.homes[members[bit] as usize].segment.start);
            open = live_out;
        }
        each_bit(open).for_each(|bit| {
            self.found[bit].push(Segment { start: starts[bit], end: body.points(last).end })
        });
        for (&value, found) in members.iter().zip(&mut self.found) {
            self.segments[value as usize] = Segments::from_slice(found);
            found.clear();
        }
    }
}
