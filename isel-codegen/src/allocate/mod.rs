//! Register allocation.
//!
//! 1. `values` makes one *value* of all virtual registers that hold the same bits, and `read` turns
//!    ties, fixed registers, tuples and phis into moves between values.
//! 2. `liveness` finds where each is live, and `webs` joins those that a move connects.
//! 3. `assign` gives each web a site, the heaviest first. One that gets none lives in the frame, and
//!    `split` offers *pieces* of it instead: all but the calls, a loop, a run of uses, one use.
//! 4. `transitions` finds where a web changes its place, and `rewrite` writes it all down.

mod assign;
mod body;
pub mod check;
mod liveness;
mod occupancy;
mod parallel;
mod read;
mod rewrite;
mod split;
mod transitions;
mod uses;
mod values;
mod webs;

pub use values::agree;

use crate::brief::Marks;
use crate::flow::Flow;
use crate::isa::Isa;
use crate::registers::Cells;
use crate::schedule::Schedule;
use crate::support::{Result, span};
use isel_core::Register;
use isel_core::machine::{MachineFunction, Operand};
use std::ops::Range;

/// What an allocation must respect besides the function.
#[derive(Clone, Copy)]
pub struct Limits {
    /// What the frame keeps for itself.
    pub reserved: Cells,
    /// The stack pointer is the same throughout the body.
    pub has_fixed_frame: bool,
    /// Some call may return a second time, as `setjmp` does.
    pub returns_twice: bool,
    /// Only the blocks that this one dominates have a frame.
    pub framed: u32,
    /// What the others may not have.
    pub framed_cells: Cells,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// One of the function's, by its number. The registers for its virtual operands start at
    /// `registers`. If it `is_swapped`, its two operands that commute have changed places.
    Instruction {
        id: u32,
        registers: u32,
        is_swapped: bool,
        marks: Marks,
    },
    /// One that reads no register, done again.
    Remake {
        id: u32,
        to: Register,
    },
    /// If it `is_partial`, the other bits of its cell must stay.
    Move {
        to: Register,
        from: Register,
        bits: u16,
        is_partial: bool,
    },
    Spill {
        slot: u32,
        from: Register,
        bits: u16,
    },
    Reload {
        to: Register,
        slot: u32,
        bits: u16,
    },
}

/// A function without virtual registers. Blocks and edges are those of its [`Flow`].
#[derive(Clone, Default)]
pub struct Allocation {
    pub steps: Vec<Step>,
    pub blocks: Vec<Range<u32>>,
    pub edges: Vec<Range<u32>>,
    pub registers: Vec<Register>,
    pub slots: u32,
    /// Results of phis, each with the only slot in which the checker need look for it.
    pub phi_slots: Vec<(u32, u32)>,
    /// Each cell that it writes, and a mark for each convention that it calls.
    pub written: Cells,
}

impl Allocation {
    #[inline]
    pub fn of_block(&self, block: u32) -> &[Step] {
        &self.steps[span(&self.blocks[block as usize])]
    }

    #[inline]
    pub fn of_edge(&self, edge: u32) -> &[Step] {
        &self.steps[span(&self.edges[edge as usize])]
    }
}

/// What each stage reads.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub function: &'a MachineFunction,
    pub schedule: &'a Schedule,
    pub flow: &'a Flow,
    pub isa: &'static Isa,
    pub limits: &'a Limits,
}

impl Input<'_> {
    #[inline]
    pub fn is_framed(self, block: u32) -> bool {
        self.limits.framed == 0 || self.flow.dominates(self.limits.framed, block)
    }

    /// Visits the names that the chosen blocks read. A phi's input is read where it comes from.
    pub fn for_each_read(self, is_chosen: impl Fn(u32) -> bool, mut visit: impl FnMut(u32)) {
        let Input { function, schedule, flow, .. } = self;
        for block in 0..flow.blocks.len() as u32 {
            for phi in schedule.phis(block) {
                let pairs = schedule
                    .reads(phi)
                    .iter()
                    .zip(function.instruction_at(phi.id as usize).operands()[1..].chunks(2));
                pairs.filter(|own| matches!(own.1[1], Operand::Block(from) if is_chosen(flow.place(from)))).for_each(|own| visit(*own.0));
            }
            if is_chosen(block) {
                schedule.briefs.items[schedule.after_phis(block)]
                    .iter()
                    .flat_map(|own| schedule.reads(own))
                    .for_each(|&name| visit(name));
            }
        }
    }
}

/// It keeps its buffers from one function to the next.
#[derive(Default)]
pub struct Allocator {
    values: values::Values,
    body: body::Body,
    buffers: read::Buffers,
    liveness: liveness::Liveness,
    webs: webs::Webs,
    assignment: assign::Assignment,
    places: transitions::Places,
    shuffler: parallel::Shuffler,
}

impl Allocator {
    pub fn allocate(&mut self, input: Input, allocation: &mut Allocation) -> Result<()> {
        let Allocator { values, body, buffers, liveness, webs, assignment, places, shuffler } =
            self;
        values.find(input)?;
        read::read(input, values, body, buffers)?;
        liveness.compute(input, values, body);
        webs.build(input, values, body, liveness);
        assignment.assign(input, body, webs)?;
        places.find(input, body, webs, assignment);
        rewrite::Rewriter { input, body, webs, assignment, places, shuffler, allocation }.rewrite()
    }
}
