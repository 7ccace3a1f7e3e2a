//! Clean-up on machine SSA. The passes only decide where each instruction goes and which registers
//! are one. The function itself stays as it is.

mod order;
mod pair;
mod pressure;
mod read;
mod share;
mod sink;

use crate::brief::Brief;
use crate::flow::Flow;
use crate::isa::{Isa, Ruler};
use crate::options::{FunctionOptions, Pass};
use crate::schedule::{Rank, Schedule};
use crate::support::{NONE, reset};
use isel_core::machine::MachineFunction;

#[derive(Clone, Copy)]
struct Seat {
    /// `NONE` if it is removed.
    block: u32,
    rank: Rank,
    brief: Brief,
}

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub function: &'a MachineFunction,
    pub flow: &'a Flow,
    pub isa: &'static Isa,
    pub options: &'a FunctionOptions,
}

impl Context<'_> {
    /// For a pass that moves values between blocks, which a second return would not follow.
    #[inline]
    fn may(self, pass: Pass) -> bool {
        self.options.runs(pass) && !self.options.returns_twice
    }
}

/// It keeps its buffers from one function to the next.
#[derive(Default)]
pub struct Passes {
    /// In the order of the flow.
    seats: Vec<Seat>,
    sharing: share::Sharing,
    relief: pressure::Relief,
    scratch: Vec<u32>,
    ruler: Ruler,
}

impl Passes {
    pub fn run(&mut self, context: Context, schedule: &mut Schedule) {
        let (Context { function, flow, options, .. }, count) =
            (context, context.function.register_count());
        reset(&mut schedule.homes, count, NONE);
        schedule.names.clear();
        schedule.names.extend(0..count as u32);
        function.register_classes().clone_into(&mut schedule.classes);
        schedule.registers.resize(schedule.registers.len().max(function.operand_count()), 0);
        self.sharing.run(context, schedule, &mut self.seats, &mut self.ruler);
        sink::run(context, schedule, &mut self.seats, &mut self.scratch);
        let removed = Schedule::key(flow.blocks.len() as u32, Rank::Phi);
        let key = |seat: &Seat| {
            if seat.block == NONE { removed } else { Schedule::key(seat.block, seat.rank) }
        };
        schedule.briefs.fill_with(removed as usize + 1, &self.seats, key, |seat| seat.brief);
        if options.runs(Pass::Pressure) {
            self.relief.run(context, schedule);
        }
        if options.runs(Pass::Order) {
            order::run(context, schedule, &mut self.scratch);
        }
        if options.runs(Pass::Pair) && context.isa.has_pairs() {
            pair::run(context, schedule);
        }
    }
}
