//! Notes where calls unwind to, and where the code of each location lies.

use super::assembler::Position;
use super::followed::{Copies, Follower, Holder};
use super::{Decisions, Emitter};
use crate::allocate::{Input, Step};
use crate::brief::Marks;
use crate::code::{CallSite, FramePlace, Handlers, Holding, Stay, Stretch, Trace};
use crate::frame::Address;
use crate::support::Result;
use std::ops::Range;

/// A call, and the edge on which it unwinds.
pub type Site = (Range<Position>, u32);

#[derive(Default)]
pub struct Tracer {
    /// Where the last instruction with a location ends. The moves after it serve the next one.
    done: Position,
    is_entered: bool,
    /// The offsets are still open.
    stretches: Vec<(Position, Stretch)>,
    at_blocks: Vec<Option<Copies>>,
    copies: Copies,
    /// For each address that is followed: from where on it is where.
    moves: Vec<Vec<(Position, Option<Holding>)>>,
}

impl Tracer {
    pub fn new(Decisions { input, allocation, options, .. }: Decisions) -> Tracer {
        let (origins, mut tracer) = (&options.followed[..], Tracer::default());
        if !origins.is_empty() {
            tracer.at_blocks = Follower { input, allocation, origins }.at_blocks();
            tracer.moves = vec![Vec::new(); origins.len()];
        }
        tracer
    }
}

impl Emitter<'_> {
    pub fn note_call_site(&mut self, start: Position) {
        self.sites.push((start..self.assembler.position(), self.unwind_edge));
    }

    pub fn handlers(&self) -> Option<Box<Handlers>> {
        let (Input { function, flow, .. }, assembler) = (self.input, &*self.assembler);
        let exceptions = function.exceptions()?.clone();
        let site = |(call, edge): &Site| CallSite {
            offsets: assembler.offset(call.start)..assembler.offset(call.end),
            pad: assembler.label(self.layout.targets[*edge as usize]),
            chain: exceptions.pads[&flow.source(function, flow.edges[*edge as usize].to).id()],
        };
        let sites = self.sites.iter().map(site).collect();
        Some(Box::new(Handlers { exceptions, sites }))
    }

    /// What has been written so far belongs to no later instruction.
    #[inline]
    pub fn trace_entry(&mut self, is_so: bool) {
        if is_so {
            (self.tracer.done, self.tracer.is_entered) = (self.assembler.position(), true);
        }
    }

    /// The addresses are where they are at the start of this block, if it is one.
    #[inline]
    pub fn follow_from(&mut self, block: u32) {
        if !self.tracer.moves.is_empty() {
            self.tracer.copies =
                self.tracer.at_blocks.get(block as usize).cloned().flatten().unwrap_or_default();
            self.note_copies();
        }
    }

    fn note_copies(&mut self) {
        for origin in 0..self.tracer.moves.len() {
            let holders =
                self.tracer.copies.iter().filter(|own| own.0 as usize == origin).map(|own| own.1);
            let holding =
                holders.max_by_key(|own| matches!(own, Holder::Slot(_))).and_then(|holder| {
                    match holder {
                        Holder::Register(own) => self
                            .input
                            .isa
                            .dwarf_number(own)
                            .map(|number| Holding::Register(number.0)),
                        Holder::Slot(slot) => {
                            Some(Holding::Frame(self.frame_place(self.frame.slots[slot as usize])))
                        }
                    }
                });
            let moves = &mut self.tracer.moves[origin];
            if moves.last().and_then(|last| last.1) != holding {
                moves.push((self.assembler.position(), holding));
            }
        }
    }

    pub fn traced_step(&mut self, step: Step) -> Result<()> {
        let follower = Follower {
            input: self.input,
            allocation: self.allocation,
            origins: &self.options.followed,
        };
        if follower.origins.is_empty() {
            return self.step(step).map(|()| self.trace_step(step));
        }
        follower.before(step, &mut self.tracer.copies);
        self.note_copies();
        self.step(step)?;
        follower.after(step, &mut self.tracer.copies);
        self.note_copies();
        self.trace_step(step);
        Ok(())
    }

    /// Follows the step's code.
    pub fn trace_step(&mut self, step: Step) {
        let Step::Instruction { id, marks, .. } = step else { return };
        let (tracer, end) = (&mut self.tracer, self.assembler.position());
        // One that has left its block would make a debugger jump about.
        if end != tracer.done && !marks.contains(Marks::MOVED) {
            let location = self.input.function.instruction_at(id as usize).location();
            let is_entered = std::mem::take(&mut tracer.is_entered);
            if is_entered || tracer.stretches.last().is_none_or(|last| last.1.location != location)
            {
                tracer.stretches.push((tracer.done, Stretch { offset: 0, location, is_entered }));
            }
            tracer.done = end;
        }
    }

    /// An access that started here has become part of the one before it.
    pub fn trace_fusion(&mut self, start: Position) {
        let end = self.assembler.position();
        let moves = self
            .tracer
            .moves
            .iter_mut()
            .filter_map(|moves| moves.last_mut())
            .map(|last| &mut last.0);
        moves
            .chain([&mut self.tracer.done])
            .filter(|own| **own == start)
            .for_each(|own| *own = end);
    }

    fn frame_place(&self, Address { base, offset }: Address) -> FramePlace {
        match () {
            _ if Some(base) == self.plan.frame_pointer => (None, offset - self.frame.pointer_depth),
            _ if !self.plan.realigns => (None, offset - self.frame.depth as i64),
            _ => (self.input.isa.dwarf_number(base).map(|number| number.0), offset),
        }
    }

    pub fn trace(&self) -> Option<Box<Trace>> {
        self.options.is_traced.then_some(())?;
        let stays = |moves: &Vec<(Position, Option<Holding>)>| {
            let ends = moves.iter().skip(1).map(|next| next.0).chain([self.assembler.position()]);
            let stay = |(&(start, holding), end): (&(Position, Option<Holding>), Position)| {
                let offsets = self.assembler.offset(start)..self.assembler.offset(end);
                holding.filter(|_| !offsets.is_empty()).map(|holding| Stay { offsets, holding })
            };
            moves.iter().zip(ends).filter_map(stay).collect()
        };
        let settled = |&(start, own): &(Position, Stretch)| Stretch {
            offset: self.assembler.offset(start),
            ..own
        };
        Some(Box::new(Trace {
            stretches: self.tracer.stretches.iter().map(settled).collect(),
            objects: self.frame.objects.iter().map(|&own| self.frame_place(own)).collect(),
            stays: self.tracer.moves.iter().map(stays).collect(),
        }))
    }
}
