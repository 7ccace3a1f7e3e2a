//! Shrink-wrapping: only the blocks that one block dominates get the frame, so that early exits save nothing.
//!
//! The values that those read from before are copied on the way in, and none may be live all the way
//! through. The other blocks can then do with registers that need no saving.

use super::Plan;
use crate::allocate::{Allocation, Input, Step};
use crate::brief::{Brief, Marks};
use crate::options::{FramePointer, FunctionOptions, Pass};
use crate::registers::Cells;
use isel_core::__private::{FrameStep, InstructionKind};
use isel_core::machine::{Operand, Role};

/// The frame must be needed in no more than this share of the calls.
const MAX_SHARE: f32 = 0.9;
/// Each block that the frame is left for gets an epilogue.
const MAX_EXITS: usize = 2;

/// The first block with a frame, and the cells that the blocks without one must leave alone.
pub fn propose(input: Input, plan: &Plan, options: &FunctionOptions) -> Option<(u32, Cells)> {
    let Input { function, flow, isa, .. } = input;
    let is_plain = !plan.is_adrift
        && !options.returns_twice
        && !options.is_small
        && function.exceptions().is_none()
        && !function.takes_frame_address()
        && options.frame_pointer != FramePointer::Always
        && isa.steps(FrameStep::SignReturn).next().is_none()
        && !function.blocks().any(|block| block.is_address_taken());
    (is_plain && plan.is_calling && options.runs(Pass::Wrap)).then_some(())?;
    let first = first_block(input).filter(|&own| own != 0 && flow.frequency(own) <= MAX_SHARE)?;
    let scratch = isa.native?.settings.scratch;
    is_left_cleanly(input, first)
        .then(|| (first, saved_cells(input) | isa.registers.cells_of_all(scratch)))
}

fn saved_cells(Input { function, isa, .. }: Input) -> Cells {
    let return_address = isa.native.and_then(|native| native.settings.return_address);
    isa.registers.cells_of_all(function.target().preserved_set(function.convention()))
        | return_address.map_or(0, |own| isa.registers.cells_of(own.register))
}

fn needs_frame(brief: &Brief) -> bool {
    matches!(brief.kind, InstructionKind::Call | InstructionKind::CallFrame)
        || brief.marks.contains(Marks::SLOT)
        || brief.marks & (Marks::STACK_POINTER | Marks::TERMINATOR) == Marks::STACK_POINTER
}

/// One that dominates all that need the frame, lies in no loop, and is reached by a branch alone.
fn first_block(Input { flow, schedule, .. }: Input) -> Option<u32> {
    let mut needy =
        (0..flow.blocks.len() as u32).filter(|&block| schedule.of(block).iter().any(needs_frame));
    let mut first = needy.next()?;
    while first != 0
        && let Some(block) = needy.next()
    {
        while !flow.dominates(first, block) {
            first = flow.dominator(first);
        }
    }
    let is_apt = |block: u32| {
        flow.blocks[block as usize].in_loop == 0
            && matches!(flow.incoming.of(block), &[edge] if flow.outgoing(flow.edges[edge as usize].from).len() > 1)
    };
    std::iter::successors(Some(first), |&own| (own != 0).then(|| flow.dominator(own)))
        .find(|&own| is_apt(own))
}

/// Whether the blocks that may follow those with the frame read only their own values and phis.
fn is_left_cleanly(input: Input, first: u32) -> bool {
    let Input { flow, schedule, .. } = input;
    let exits = flow
        .edges
        .iter()
        .filter(|edge| flow.dominates(first, edge.from) && !flow.dominates(first, edge.to));
    let (mut is_after, mut pending) =
        (vec![false; flow.blocks.len()], Vec::from_iter(exits.map(|edge| edge.to)));
    pending.sort_unstable();
    pending.dedup();
    let mut is_clean = pending.len() <= MAX_EXITS;
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut is_after[block as usize], true) {
            pending.extend(flow.outgoing(block).iter().map(|edge| edge.to));
        }
    }
    input.for_each_read(
        |block| is_after[block as usize],
        |name| is_clean &= is_after[schedule.homes[name as usize] as usize],
    );
    is_clean && !is_after[first as usize]
}

/// Whether the blocks without a frame have done without one.
pub fn holds(input: Input, allocation: &Allocation) -> bool {
    let (Input { function, flow, isa, .. }, saved) = (input, saved_cells(input));
    let is_free = |register| isa.registers.cells_of(register) & saved == 0;
    let is_bare = |step: &Step| match *step {
        Step::Move { to, .. } | Step::Remake { to, .. } => is_free(to),
        Step::Spill { .. } | Step::Reload { .. } => false,
        Step::Instruction { id, marks, .. } => {
            let instruction = function.instruction_at(id as usize);
            let writes_saved = |own: &Operand| matches!(*own, Operand::Physical(register, Role::Def | Role::ImplicitDef | Role::Clobber) if !is_free(register));
            !marks.contains(Marks::PINNED)
                || instruction.kind() == InstructionKind::TailCall
                || !instruction.operands().iter().any(writes_saved)
        }
    };
    (0..flow.blocks.len() as u32).filter(|&block| !input.is_framed(block)).all(|block| {
        let edges = flow.blocks[block as usize]
            .edges
            .clone()
            .filter(|&edge| !input.is_framed(flow.edges[edge as usize].to));
        allocation
            .of_block(block)
            .iter()
            .chain(edges.flat_map(|edge| allocation.of_edge(edge)))
            .all(is_bare)
    })
}
