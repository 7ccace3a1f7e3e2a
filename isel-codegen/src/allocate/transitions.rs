//! Where each web is at each point, and the moves that take it from one place to the next.
//!
//! A web that is split is in its slot wherever no piece has it in a register.

use super::Input;
use super::assign::Assignment;
use super::body::Body;
use super::liveness::Segment;
use super::split::Extent;
use super::uses::UseKind;
use super::values::Origin;
use super::webs::Webs;
use crate::registers::{NO_SITE, Site};
use crate::support::{Groups, NONE, reset};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

#[derive(Clone, Copy)]
struct Stay {
    segment: Segment,
    site: Site,
    piece: u32,
}

/// `NO_SITE` stands for the slot.
#[derive(Clone, Copy)]
pub struct Transition {
    pub web: u32,
    pub to: Site,
    pub from: Site,
}

#[derive(Default)]
pub struct Places {
    /// For each web that is whole.
    pub sites: Vec<Site>,
    stays: Groups<Stay>,
    /// In the order of the nodes that they come before, and of their edges.
    pub in_gaps: Vec<(u32, Transition)>,
    pub on_edges: Vec<(u32, Transition)>,
    /// For each web, or `NONE`.
    pub slots: Vec<u32>,
    pub slot_count: u32,
    /// For each web: a phi that brings it a new value also puts that in its slot.
    pub stores_phis: Vec<bool>,
    /// Whether a piece may hold what its slot does not.
    is_dirty: Vec<bool>,
    pairs: Vec<(u32, Stay)>,
}

/// A store that is needed unless the slot is up to date.
struct Store {
    piece: u32,
    is_on_edge: bool,
    at: u32,
    frequency: f32,
    from: Site,
}

impl Places {
    pub fn find(&mut self, input: Input, body: &Body, webs: &Webs, assignment: &Assignment) {
        let pieces = &assignment.pieces;
        reset(&mut self.sites, webs.all.len(), NO_SITE);
        reset(&mut self.stores_phis, webs.all.len(), false);
        reset(&mut self.is_dirty, pieces.all.len(), false);
        self.pairs.clear();
        self.in_gaps.clear();
        self.on_edges.clear();
        let mut split = Vec::new();
        for (index, piece) in (0..).zip(&pieces.all) {
            if piece.is_whole {
                self.sites[piece.web as usize] = piece.site;
                if piece.site == NO_SITE {
                    split.push(piece.web);
                }
                continue;
            } else if piece.site == NO_SITE {
                continue;
            }
            self.pairs.extend(
                pieces
                    .segments(piece)
                    .iter()
                    .map(|&segment| (piece.web, Stay { segment, site: piece.site, piece: index })),
            );
            self.is_dirty[index as usize] = webs.uses.items[crate::support::span(&piece.uses)]
                .iter()
                .any(|own| own.kind.writes());
        }
        self.stays.fill(webs.all.len(), &self.pairs);
        let mut stores = Vec::new();
        for &web in &split {
            let stays = crate::support::span(&self.stays.range(web));
            self.stays.items[stays].sort_unstable_by_key(|own| own.segment.start);
            self.within_blocks(input, body, webs, web, &mut stores);
            if self
                .stays
                .of(web)
                .iter()
                .any(|own| pieces.all[own.piece as usize].extent != Extent::Run)
            {
                self.across_edges(input, body, webs, web, &mut stores);
            }
            self.choose_stores(input, body, webs, web, &mut stores);
        }
        self.in_gaps.sort_by_key(|own| own.0);
        self.on_edges.sort_by_key(|own| own.0);
        self.share_slots(input, webs, split);
    }

    #[inline]
    fn stay(&self, web: u32, point: u32) -> Option<Stay> {
        let all = self.stays.of(web);
        all.get(all.partition_point(|own| own.segment.end <= point))
            .copied()
            .filter(|own| own.segment.start <= point)
    }

    #[inline]
    pub fn site(&self, web: u32, point: u32) -> Site {
        match self.sites[web as usize] {
            NO_SITE => self.stay(web, point).map_or(NO_SITE, |own| own.site),
            site => site,
        }
    }

    /// Notes that a piece is entered from another place, and gives the move if there is one.
    fn enter(&mut self, web: u32, to: Stay, from: Option<Stay>) -> Option<Transition> {
        self.is_dirty[to.piece as usize] |= from.is_some_and(|from| from.piece != to.piece);
        let from = from.map_or(NO_SITE, |from| from.site);
        (from != to.site).then_some(Transition { web, to: to.site, from })
    }

    fn within_blocks(
        &mut self,
        input: Input,
        body: &Body,
        webs: &Webs,
        web: u32,
        stores: &mut Vec<Store>,
    ) {
        let segments = &webs.segments[web as usize];
        let is_live = |point: u32| {
            segments
                .get(segments.partition_point(|own| own.end <= point))
                .is_some_and(|own| own.start <= point)
        };
        let is_label = |point: u32| {
            point as usize >= 2 * body.nodes.len()
                || body.points(body.at(point).block).start == point
        };
        let uses = webs.uses.of(web);
        let is_defined_at = |point: u32| {
            let here = uses[uses.partition_point(|own| own.point < point)..]
                .iter()
                .take_while(|own| own.point == point);
            here.into_iter().any(|own| own.kind.writes() && own.kind != UseKind::Modify)
        };
        for index in self.stays.range(web) {
            let own @ Stay { segment: Segment { start, end }, .. } =
                self.stays.items[index as usize];
            if start % 2 == 0 && !is_label(start) && is_live(start - 1) && !is_defined_at(start) {
                let entry = self.enter(web, own, self.stay(web, start - 1));
                self.in_gaps.extend(entry.map(|entry| (start / 2, entry)));
            }
            // A node that reads the last copy has the store before it.
            if !is_label(end)
                && is_live(end)
                && !is_defined_at(end)
                && self.stay(web, end).is_none()
                && let Some(last) = self.stay(web, (end & !1) - 1)
            {
                let frequency = input.flow.frequency(body.at(end).block);
                stores.push(Store {
                    piece: last.piece,
                    is_on_edge: false,
                    at: end / 2,
                    frequency,
                    from: last.site,
                });
            }
        }
    }

    fn across_edges(
        &mut self,
        input: Input,
        body: &Body,
        webs: &Webs,
        web: u32,
        stores: &mut Vec<Store>,
    ) {
        let flow = input.flow;
        // A phi with another web's value has a move of its own.
        let is_replaced = |edge: u32| {
            body.phis.of(edge).iter().any(|phi| {
                phi.to.value().map(|to| webs.of(to)) == Some(web)
                    && phi.from.value().map(|from| webs.of(from)) != Some(web)
            })
        };
        let has_phis = webs.uses.of(web).iter().any(|own| own.kind == UseKind::EdgeTo);
        for segment in &webs.segments[web as usize] {
            let first = body.at(segment.start).block;
            let first = first + u32::from(body.points(first).start < segment.start);
            for block in first..=body.at(segment.end - 1).block {
                let to = self.stay(web, body.points(block).start);
                for &edge in flow.incoming.of(block) {
                    let from = self.stay(web, body.departure(&flow.edges[edge as usize]));
                    if from.map(|own| own.piece) == to.map(|own| own.piece)
                        || (has_phis && is_replaced(edge))
                    {
                        continue;
                    }
                    match (to, from) {
                        (Some(to), _) => {
                            let entry = self.enter(web, to, from);
                            self.on_edges.extend(entry.map(|entry| (edge, entry)))
                        }
                        (None, Some(Stay { piece, site, .. })) => stores.push(Store {
                            piece,
                            is_on_edge: true,
                            at: edge,
                            frequency: flow.edge_frequency(edge),
                            from: site,
                        }),
                        (None, None) => {}
                    }
                }
            }
        }
    }

    /// A web is stored either wherever it leaves a register, or after each write, whichever is less often.
    fn choose_stores(
        &mut self,
        input: Input,
        body: &Body,
        webs: &Webs,
        web: u32,
        stores: &mut Vec<Store>,
    ) {
        stores.retain(|own| {
            self.is_dirty[own.piece as usize] && webs.all[web as usize].origin == Origin::Computed
        });
        if stores.len() > 1 || stores.iter().any(|own| own.is_on_edge) {
            let uses = webs.uses.of(web);
            let is_final = |index: usize| {
                !uses.get(index + 1).is_some_and(|next| {
                    next.kind == UseKind::Modify && next.point == uses[index].point + 1
                })
            };
            let writes = (0..uses.len()).filter(|&index| {
                uses[index].kind.writes() && uses[index].kind != UseKind::EdgeTo && is_final(index)
            });
            let phis = uses
                .iter()
                .filter(|own| own.kind == UseKind::EdgeTo && self.stay(web, own.point).is_some());
            let mut eager: Vec<Store> = writes
                .filter_map(|index| {
                    let written = uses[index].point | 1;
                    let (Stay { piece, site, .. }, frequency) =
                        (self.stay(web, written)?, input.flow.frequency(body.at(written).block));
                    Some(Store {
                        piece,
                        is_on_edge: false,
                        at: written / 2 + 1,
                        frequency,
                        from: site,
                    })
                })
                .collect();
            eager.dedup_by_key(|own| own.at);
            let cost = |list: &[Store]| {
                list.iter()
                    .map(|own| own.frequency * if own.is_on_edge { 1.5 } else { 1.0 })
                    .sum::<f32>()
            };
            // A few stores that run a little more often are better than many.
            let (on_edges, count) = phis
                .fold((0.0, eager.len()), |(cost, count), own| (cost + own.frequency, count + 1));
            if cost(&eager) + on_edges
                <= cost(stores) * if count < stores.len() { 1.2 } else { 1.0 }
            {
                (*stores, self.stores_phis[web as usize]) = (eager, true);
            }
        }
        for Store { is_on_edge, at, from, .. } in stores.drain(..) {
            let list = if is_on_edge { &mut self.on_edges } else { &mut self.in_gaps };
            list.push((at, Transition { web, to: NO_SITE, from }));
        }
    }

    /// Webs of one width share a slot if one ends before the other starts.
    fn share_slots(&mut self, input: Input, webs: &Webs, mut split: Vec<u32>) {
        reset(&mut self.slots, webs.all.len(), NONE);
        self.slot_count = 0;
        let bits = |web: u32| input.isa.registers.class(webs.all[web as usize].class).bits;
        split.retain(|&web| webs.all[web as usize].origin == Origin::Computed);
        split.sort_unstable_by_key(|&web| (bits(web), webs.segments[web as usize][0].start, web));
        for alike in split.chunk_by(|&a, &b| bits(a) == bits(b)) {
            let mut ends = BinaryHeap::<Reverse<(u32, u32)>>::new();
            for &web in alike {
                let segments = &webs.segments[web as usize];
                // A store after a write that nothing reads lies just beyond the web.
                let is_free = ends.peek().is_some_and(|first| first.0.0 < segments[0].start)
                    && !input.limits.returns_twice;
                let slot = is_free
                    .then(|| ends.pop())
                    .flatten()
                    .map_or(self.slot_count, |first| first.0.1);
                (self.slots[web as usize], self.slot_count) = (slot, self.slot_count.max(slot + 1));
                ends.push(Reverse((segments[segments.len() - 1].end, slot)));
            }
        }
    }
}
