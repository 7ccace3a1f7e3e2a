//! The order of blocks in memory, and where the moves of each edge go.
//!
//! A *stop* is a block, an edge whose moves fit in neither of its blocks, or an epilogue before a block
//! without a frame. Stops are chained along the edges on which falling through saves the most, after
//! Pettis and Hansen.

use crate::allocate::{Allocation, Input};
use crate::options::{FunctionOptions, Pass};
use crate::support::NONE;
use isel_core::__private::InstructionKind;
use rustc_hash::FxHashMap;

/// Falling through spares a jump altogether, but a branch only that it is taken.
const JUMP_WEIGHT: f32 = 3.0;
/// A chain that runs less often for each call goes to the end.
const COLD: f32 = 1.0 / 512.0;
/// A loop is aligned if it goes round so many times as often as the padding runs, and as a call.
const ALIGNED_TRIPS: f32 = 8.0;

#[derive(Clone, Copy)]
pub struct Stop {
    /// `NONE` for an edge's own or an epilogue, which goes on to the stop `onward`.
    pub block: u32,
    pub onward: u32,
    /// The frame is there when it starts.
    pub is_framed: bool,
    /// The edges whose moves come before the block, and before its jump.
    pub entering: u32,
    pub leaving: u32,
    frequency: f32,
    /// The block near which it belongs.
    near: u32,
    next: u32,
    /// For the first and the last of a chain: its other end.
    other_end: u32,
    is_first: bool,
    /// How often it is reached from the stop before it.
    fallen_into: f32,
    pub is_aligned: bool,
}

/// The stop of a block has that block's number.
#[derive(Default)]
pub struct Layout {
    pub stops: Vec<Stop>,
    pub order: Vec<u32>,
    /// The stop that each edge leads to.
    pub targets: Vec<u32>,
    /// For each block, the stop that stands for it: a later one if it only jumps.
    forward: Vec<u32>,
    links: Vec<(f32, f32, u32, u32)>,
}

impl Stop {
    fn new(own: u32, block: u32, near: u32, frequency: f32, is_framed: bool) -> Stop {
        Stop {
            block,
            onward: NONE,
            is_framed,
            entering: NONE,
            leaving: NONE,
            frequency,
            near,
            next: NONE,
            other_end: own,
            is_first: true,
            fallen_into: 0.0,
            is_aligned: false,
        }
    }
}

impl Layout {
    pub fn compute(&mut self, input: Input, allocation: &Allocation, options: &FunctionOptions) {
        self.place_moves(input, allocation);
        self.forward.clear();
        self.forward.extend(0..self.stops.len() as u32);
        if options.keeps_order {
            return self.order_as_built(input);
        }
        self.skip_empty_blocks(input, allocation);
        if options.runs(Pass::Place) {
            self.chain(input);
        }
        self.order_chains(input);
    }

    fn place_moves(&mut self, input: Input, allocation: &Allocation) {
        let flow = input.flow;
        self.stops.clear();
        self.stops.extend((0..).zip(&flow.blocks).map(|(block, own)| {
            Stop::new(
                block,
                block,
                block,
                own.frequency,
                block != input.limits.framed && input.is_framed(block),
            )
        }));
        self.targets.clear();
        let mut epilogues = FxHashMap::default();
        for (edge, own) in (0..).zip(&flow.edges) {
            let (mut target, is_framed) = (own.to, input.is_framed(own.from));
            if is_framed && !input.is_framed(own.to) {
                target = *epilogues
                    .entry(own.to)
                    .or_insert_with(|| self.add_between(own.from, own.to, true));
                self.stops[target as usize].frequency += flow.edge_frequency(edge);
            }
            if allocation.of_edge(edge).is_empty() {
            } else if only_jumps(input, own.from) && !own.unwinds {
                self.stops[own.from as usize].leaving = edge;
            } else if flow.incoming.of(own.to).len() == 1 && own.to != 0 {
                self.stops[own.to as usize].entering = edge;
            } else {
                target = self.add_between(own.from, target, is_framed);
                (self.stops[target as usize].leaving, self.stops[target as usize].frequency) =
                    (edge, flow.edge_frequency(edge));
            }
            self.targets.push(target);
        }
    }

    fn add_between(&mut self, near: u32, onward: u32, is_framed: bool) -> u32 {
        let own = self.stops.len() as u32;
        self.stops.push(Stop { onward, ..Stop::new(own, NONE, near, 0.0, is_framed) });
        own
    }

    fn skip_empty_blocks(&mut self, input: Input, allocation: &Allocation) {
        let Input { function, flow, .. } = input;
        for block in (1..flow.blocks.len() as u32).rev() {
            let stop = &self.stops[block as usize];
            let is_empty = allocation.of_block(block).len() == 1
                && stop.entering == NONE
                && stop.leaving == NONE
                && block != input.limits.framed
                && only_jumps(input, block);
            let closes_cycle = || {
                flow.incoming.of(block).iter().any(|&edge| flow.edges[edge as usize].from >= block)
            };
            if is_empty && !closes_cycle() && !flow.source(function, block).is_address_taken() {
                self.forward[block as usize] = self.forward
                    [self.targets[flow.blocks[block as usize].edges.start as usize] as usize];
            }
        }
        self.targets.iter_mut().for_each(|target| *target = self.forward[*target as usize]);
        self.stops[flow.blocks.len()..]
            .iter_mut()
            .for_each(|stop| stop.onward = self.forward[stop.onward as usize]);
    }

    fn chain(&mut self, input: Input) {
        let flow = input.flow;
        self.links.clear();
        for (from, stop) in
            (0..).zip(&self.stops).filter(|own| self.forward[own.0 as usize] == own.0)
        {
            if stop.block == NONE {
                self.links.push((JUMP_WEIGHT * stop.frequency, stop.frequency, from, stop.onward));
            } else if input
                .schedule
                .terminators(from)
                .last()
                .is_some_and(|last| last.kind == InstructionKind::Jump)
            {
                let edges = flow.blocks[from as usize].edges.clone();
                let edges = edges.filter(|&edge| !flow.edges[edge as usize].unwinds);
                let weight = if edges.clone().count() == 1 { JUMP_WEIGHT } else { 1.0 };
                self.links.extend(edges.map(|edge| {
                    (
                        weight * flow.edge_frequency(edge),
                        flow.edge_frequency(edge),
                        from,
                        self.targets[edge as usize],
                    )
                }));
            }
        }
        self.links.sort_unstable_by_key(|&(weight, _, from, to)| {
            (std::cmp::Reverse(weight.to_bits()), from, to)
        });
        for &(_, frequency, from, to) in &self.links {
            let (last, first) = (self.stops[from as usize], self.stops[to as usize]);
            if last.next == NONE && first.is_first && to != 0 && last.other_end != to {
                self.stops[from as usize].next = to;
                (self.stops[to as usize].is_first, self.stops[to as usize].fallen_into) =
                    (false, frequency);
                self.stops[last.other_end as usize].other_end = first.other_end;
                self.stops[first.other_end as usize].other_end = last.other_end;
            }
        }
    }

    fn order_as_built(&mut self, Input { flow, .. }: Input) {
        self.order.clear();
        self.order.extend(0..self.stops.len() as u32);
        self.order.sort_by_key(|&own| flow.blocks[self.stops[own as usize].near as usize].source);
    }

    fn order_chains(&mut self, input: Input) {
        let (flow, stops) = (input.flow, &self.stops);
        let members = |first: u32| {
            std::iter::successors(Some(first), |&own| {
                Some(stops[own as usize].next).filter(|&next| next != NONE)
            })
        };
        let firsts = (0..stops.len() as u32)
            .filter(|&own| stops[own as usize].is_first && self.forward[own as usize] == own);
        let key = |first: u32| {
            (
                members(first).all(|own| stops[own as usize].frequency < COLD),
                first != 0,
                stops[first as usize].near,
                first,
            )
        };
        let mut chains: Vec<_> = firsts.map(key).collect();
        chains.sort_unstable();
        self.order.clear();
        self.order.extend(chains.into_iter().flat_map(|chain| members(chain.3)));
        // The first stop of each loop is where its rounds start.
        let mut is_seen = vec![false; flow.loops.len()];
        for &own in &self.order {
            let stop = &mut self.stops[own as usize];
            let in_loop = flow.blocks[stop.near as usize].in_loop as usize;
            stop.is_aligned = !std::mem::replace(&mut is_seen[in_loop], true)
                && stop.frequency >= ALIGNED_TRIPS * stop.fallen_into.max(1.0);
        }
    }
}

#[inline]
fn only_jumps(input: Input, block: u32) -> bool {
    matches!(input.schedule.terminators(block), [only] if only.kind == InstructionKind::Jump)
}
