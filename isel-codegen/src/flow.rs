//! A function's blocks in an order for passes, with their loops and how often they run.

use crate::support::{Groups, NONE, reset, span};
use isel_core::__private::Cfg;
use isel_core::Block;
use isel_core::machine::{MachineBlock, MachineFunction, Successor};
use std::ops::Range;

/// No loop is taken to go round more often.
const MAX_TRIPS: f32 = 256.0;
/// Frequencies stay within these, so that sums of them stay exact enough.
const FREQUENCIES: Range<f32> = 1e-6..1e12;

#[derive(Clone)]
pub struct FlowBlock {
    /// Its place among the function's blocks.
    pub source: u32,
    pub edges: Range<u32>,
    /// The innermost loop around it.
    pub in_loop: u32,
    /// How often it runs for each call.
    pub frequency: f32,
    dominator: u32,
    /// Its numbers in the tree of dominators.
    dominated: Range<u32>,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub from: u32,
    pub to: u32,
    pub probability: f32,
    /// It leaves from a call, for a landing pad.
    pub unwinds: bool,
}

#[derive(Clone)]
pub struct Loop {
    /// The first is its header.
    pub blocks: Range<u32>,
    pub parent: u32,
    /// How often it is entered for each call.
    pub entries: f32,
    trips: f32,
}

/// Blocks go by their place in an order in which each follows its dominators, and each loop is one run.
#[derive(Default)]
pub struct Flow {
    pub blocks: Vec<FlowBlock>,
    pub edges: Vec<Edge>,
    /// The first is the whole function. Each comes before those within it.
    pub loops: Vec<Loop>,
    /// The edges that lead to each block.
    pub incoming: Groups<u32>,
    /// The place of each block, by its name.
    places: Vec<u32>,
    pairs: Vec<(u32, u32)>,
    members: Groups<u32>,
}

impl Flow {
    pub fn compute(&mut self, function: &MachineFunction) {
        let names = function.blocks().map(|block| block.id().index() + 1).max().unwrap_or(1);
        reset(&mut self.places, names, NONE);
        (0..)
            .zip(function.blocks())
            .for_each(|(source, block)| self.places[block.id().index()] = source);
        self.order_blocks(function.cfg(), names);
        self.edges.clear();
        for (from, block) in (0..).zip(&mut self.blocks) {
            let start = self.edges.len() as u32;
            let source = function.block_at(block.source);
            let pad = source.unwind_edge().map(|own| own.1);
            self.edges.extend(source.successors().iter().map(|edge| Edge {
                from,
                to: self.places[edge.block.index()],
                probability: edge.probability as f32 / Successor::CERTAIN as f32,
                unwinds: pad == Some(edge.block),
            }));
            block.edges = start..self.edges.len() as u32;
        }
        self.pairs.clear();
        self.pairs.extend(self.edges.iter().map(|edge| edge.to).zip(0..));
        self.incoming.fill(self.blocks.len(), &self.pairs);
        self.weigh();
    }

    /// Reverse postorder, in which all of a loop takes the place of its header.
    fn order_blocks(&mut self, cfg: &Cfg, names: usize) {
        let top = names as u32;
        self.pairs.clear();
        self.pairs.extend(
            cfg.postorder()
                .iter()
                .rev()
                .map(|&block| (cfg.loop_around(block).map_or(top, |it| it.0), block.0)),
        );
        self.members.fill(names + 1, &self.pairs);
        self.blocks.clear();
        reset(&mut self.loops, 1, Loop { blocks: 0..0, parent: NONE, entries: 1.0, trips: 1.0 });
        let mut open = vec![(0, self.members.range(top))];
        while let Some((current, members)) = open.last_mut() {
            let (mut in_loop, place) = (*current, self.blocks.len() as u32);
            let Some(member) = members.next() else {
                self.loops[in_loop as usize].blocks.end = place;
                open.pop();
                continue;
            };
            let block = Block(self.members.items[member as usize]);
            if cfg.loop_of(block) == Some(block) {
                self.loops.push(Loop {
                    blocks: place..place,
                    parent: in_loop,
                    entries: 0.0,
                    trips: 1.0,
                });
                in_loop = self.loops.len() as u32 - 1;
                open.push((in_loop, self.members.range(block.0)));
            }
            let source = std::mem::replace(&mut self.places[block.index()], place);
            self.blocks.push(FlowBlock {
                source,
                edges: 0..0,
                in_loop,
                frequency: 0.0,
                dominator: self.places[cfg.dominator(block).index()],
                dominated: cfg.dominated(block),
            });
        }
    }

    /// Each loop is first weighed as if its header ran once. What leaves it is then scaled to what enters it.
    fn weigh(&mut self) {
        // The edges that wait for the end of a loop, and where those of each open loop start.
        let (mut waiting, mut starts) = (Vec::<(u32, f32)>::new(), Vec::new());
        self.blocks[0].frequency = 1.0;
        for place in 0..self.blocks.len() as u32 {
            let FlowBlock { edges, mut in_loop, mut frequency, .. } =
                self.blocks[place as usize].clone();
            if self.is_header(place) {
                self.loops[in_loop as usize].entries = std::mem::replace(&mut frequency, 1.0);
                self.blocks[place as usize].frequency = 1.0;
                starts.push(waiting.len());
            }
            for edge in edges {
                let Edge { to, probability, .. } = self.edges[edge as usize];
                waiting.extend(self.deliver(place, in_loop, to, frequency * probability));
            }
            while in_loop != 0 && self.loops[in_loop as usize].blocks.end == place + 1 {
                let (own, left) = (
                    &mut self.loops[in_loop as usize],
                    waiting.split_off(starts.pop().unwrap_or(0)),
                );
                let exits = || left.iter().filter(|edge| !own.blocks.contains(&edge.0));
                let (leaving, repeating) = (
                    exits().map(|edge| edge.1).sum::<f32>(),
                    left.iter().filter(|edge| edge.0 == own.blocks.start),
                );
                let staying = repeating.map(|edge| edge.1).sum::<f32>();
                let scale = own.entries / leaving.max(1.0 - staying).max(FREQUENCIES.start);
                let (blocks, trips) =
                    (own.blocks.clone(), (1.0 / (1.0 - staying)).clamp(1.0, MAX_TRIPS));
                (own.trips, in_loop) = (if staying < 1.0 { trips } else { MAX_TRIPS }, own.parent);
                for &(to, mass) in left.iter().filter(|edge| !blocks.contains(&edge.0)) {
                    waiting.extend(self.deliver(place, in_loop, to, mass * scale));
                }
            }
        }
        let bounded = |frequency: f32| frequency.clamp(FREQUENCIES.start, FREQUENCIES.end);
        for index in 1..self.loops.len() {
            let parent = &self.loops[self.loops[index].parent as usize];
            self.loops[index].entries =
                bounded(self.loops[index].entries * parent.entries * parent.trips);
        }
        for block in &mut self.blocks {
            let around = &self.loops[block.in_loop as usize];
            block.frequency = bounded(block.frequency * around.entries * around.trips);
        }
    }

    /// Adds to a later block of the same loop, or else gives the edge back.
    fn deliver(&mut self, from: u32, in_loop: u32, to: u32, mass: f32) -> Option<(u32, f32)> {
        if to <= from || to >= self.loops[in_loop as usize].blocks.end {
            return Some((to, mass));
        }
        self.blocks[to as usize].frequency += mass;
        None
    }

    pub fn is_header(&self, block: u32) -> bool {
        let in_loop = self.blocks[block as usize].in_loop;
        in_loop != 0 && self.loops[in_loop as usize].blocks.start == block
    }

    #[inline]
    pub fn place(&self, block: Block) -> u32 {
        self.places[block.index()]
    }

    #[inline]
    pub fn dominator(&self, block: u32) -> u32 {
        self.blocks[block as usize].dominator
    }

    #[inline]
    pub fn dominates(&self, a: u32, b: u32) -> bool {
        self.blocks[a as usize].dominated.contains(&self.blocks[b as usize].dominated.start)
    }

    #[inline]
    pub fn source<'f>(&self, function: &'f MachineFunction, block: u32) -> MachineBlock<'f> {
        function.block_at(self.blocks[block as usize].source)
    }

    #[inline]
    pub fn outgoing(&self, block: u32) -> &[Edge] {
        &self.edges[span(&self.blocks[block as usize].edges)]
    }

    #[inline]
    pub fn frequency(&self, block: u32) -> f32 {
        self.blocks[block as usize].frequency
    }

    #[inline]
    pub fn edge_frequency(&self, edge: u32) -> f32 {
        let edge = self.edges[edge as usize];
        self.frequency(edge.from) * edge.probability
    }
}
