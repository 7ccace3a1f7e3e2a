//! Moves instructions down to the colder blocks that use them, and removes those that nothing uses.

use super::{Context, Draft, Freedom, Rank};
use crate::support::{NONE, reset};
use isel_core::machine::Operand;

/// An instruction sinks if it then runs this much less often.
const SUNK: f32 = 0.95;
/// Uses that lie further apart in the tree of dominators count as everywhere.
const MAX_STEPS: usize = 24;

/// `uses` gets, for each register, the last block that dominates all its uses.
pub(super) fn run(context: Context, draft: &mut Draft, uses: &mut Vec<u32>, may_sink: bool) {
    let Context { function, flow, .. } = context;
    reset(uses, function.register_count(), NONE);
    for block in function.blocks() {
        for phi in
            block.instructions().take_while(|own| draft.seats[own.id().index()].rank == Rank::Phi)
        {
            for pair in phi.operands()[1..].chunks(2) {
                if let [Operand::Use(input), Operand::Block(from)] = *pair {
                    note(context, draft, uses, draft.name(input), flow.place(from));
                }
            }
        }
    }
    for block in (0..flow.blocks.len() as u32).rev() {
        let mut is_memory_settled = true;
        for instruction in flow.source(function, block).instructions().rev() {
            let mut seat = draft.seats[instruction.id().index()];
            if seat.block == NONE || seat.rank == Rank::Phi {
                continue;
            }
            is_memory_settled &= seat.freedom != Freedom::Effect || seat.rank == Rank::Terminator;
            if let (&[Operand::Def(result), ..], true) =
                (instruction.operands(), seat.freedom <= Freedom::Loads)
            {
                let used = uses[result.index()];
                let may_load = || {
                    is_memory_settled
                        && matches!(flow.incoming.of(used), &[edge] if flow.edges[edge as usize].from == block)
                };
                if used == NONE {
                    seat.block = NONE;
                } else if may_sink
                    && used != seat.block
                    && seat.rank == Rank::Own
                    && (seat.freedom < Freedom::Loads || may_load())
                    && is_colder(context, used, block)
                {
                    (seat.block, seat.rank, draft.homes[result.index()]) = (used, Rank::Sunk, used);
                }
                draft.seats[instruction.id().index()] = seat;
            }
            if seat.block != NONE {
                draft
                    .reads(instruction)
                    .for_each(|own| note(context, draft, uses, own, seat.block));
            }
        }
    }
}

/// It must not lie in a loop of its own, however rarely that is taken to run.
fn is_colder(Context { flow, .. }: Context, block: u32, home: u32) -> bool {
    flow.frequency(block) < SUNK * flow.frequency(home)
        && flow.loops[flow.blocks[block as usize].in_loop as usize].blocks.contains(&home)
}

#[inline]
fn note(
    Context { flow, .. }: Context,
    draft: &Draft,
    uses: &mut [u32],
    register: usize,
    mut block: u32,
) {
    let (home, mut other) =
        (draft.homes[register], if uses[register] == NONE { block } else { uses[register] });
    for _ in 0..MAX_STEPS {
        if block == other || block.min(other) <= home {
            uses[register] = block.min(other);
            return;
        }
        (block, other) = (block.min(other), flow.dominator(block.max(other)));
    }
    uses[register] = home;
}
