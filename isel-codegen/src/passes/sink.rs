//! Moves instructions down to the colder blocks that use them, and removes those that nothing uses.

use super::{Context, Seat};
use crate::brief::{Freedom, Marks};
use crate::flow::Flow;
use crate::options::Pass;
use crate::schedule::{Rank, Schedule};
use crate::support::{NONE, reset};
use isel_core::machine::Operand;

/// An instruction sinks if it then runs this much less often.
const SUNK: f32 = 0.95;
/// Uses that lie further apart in the tree of dominators count as everywhere.
const MAX_STEPS: usize = 24;

/// Also counts the reads. `uses` gets, for each register, the last block that dominates them all.
pub(super) fn run(
    context: Context,
    schedule: &mut Schedule,
    seats: &mut [Seat],
    uses: &mut Vec<u32>,
) {
    let Context { function, flow, .. } = context;
    let Schedule { registers, names, homes, read_counts, .. } = schedule;
    reset(uses, function.register_count(), NONE);
    reset(read_counts, function.register_count(), 0);
    for phi in seats.iter().filter(|seat| seat.rank == Rank::Phi).map(|seat| seat.brief) {
        let pairs = function.instruction_at(phi.id as usize).operands()[1..].chunks(2);
        for (input, pair) in
            registers[phi.start as usize + 1..phi.end as usize].iter_mut().zip(pairs)
        {
            // An input may have lost its name after the phi was read.
            *input = names[*input as usize];
            if let Operand::Block(from) = pair[1] {
                read_counts[*input as usize] += 1;
                note(flow, homes, uses, *input, flow.place(from));
            }
        }
    }
    // The last block that was found to write memory.
    let (mut unsettled, may_sink) = (NONE, context.may(Pass::Sink));
    for seat in
        seats.iter_mut().rev().filter(|seat| (seat.block != NONE) & (seat.rank != Rank::Phi))
    {
        let (block, brief) = (seat.block, seat.brief);
        if brief.freedom <= Freedom::Loads {
            let result = registers[brief.start as usize] as usize;
            let used = uses[result];
            let may_load = || {
                unsettled != block
                    && matches!(flow.incoming.of(used), &[edge] if flow.edges[edge as usize].from == block)
            };
            if used == NONE {
                seat.block = NONE;
                continue;
            } else if used != block
                && seat.rank == Rank::Own
                && may_sink
                && (brief.freedom < Freedom::Loads || may_load())
                && is_colder(flow, used, block)
            {
                (seat.block, seat.rank, homes[result]) = (used, Rank::Sunk, used);
                seat.brief.marks |= Marks::MOVED;
            }
        }
        unsettled = if (brief.freedom == Freedom::Effect) & (seat.rank != Rank::Terminator) {
            block
        } else {
            unsettled
        };
        for &own in &registers[brief.start as usize + brief.results as usize..brief.end as usize] {
            read_counts[own as usize] += 1;
            note(flow, homes, uses, own, seat.block);
        }
    }
}

/// It must not lie in a loop of its own, however rarely that is taken to run.
fn is_colder(flow: &Flow, block: u32, home: u32) -> bool {
    flow.frequency(block) < SUNK * flow.frequency(home)
        && flow.loops[flow.blocks[block as usize].in_loop as usize].blocks.contains(&home)
}

#[inline]
fn note(flow: &Flow, homes: &[u32], uses: &mut [u32], register: u32, block: u32) {
    let (home, known) = (homes[register as usize], &mut uses[register as usize]);
    let (mut early, mut late) =
        (block.min(*known), if *known == NONE { block } else { block.max(*known) });
    for _ in 0..MAX_STEPS {
        if (early == late) | (early <= home) {
            *known = early;
            return;
        }
        let above = flow.dominator(late);
        (early, late) = (early.min(above), early.max(above));
    }
    *known = home;
}
