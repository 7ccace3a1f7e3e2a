//! Hoists what a loop does not change, and lets equal instructions share one result.

use super::{Context, Seat, read};
use crate::allocate::agree;
use crate::brief::{Freedom, Marks, call_frame_bytes};
use crate::isa::{Isa, Ruler};
use crate::options::Pass;
use crate::schedule::{Rank, Schedule};
use crate::support::{NONE, reset};
use isel_core::__private::InstructionKind;
use isel_core::machine::{Instruction, Operand};
use rustc_hash::FxHasher;
use std::hash::{Hash, Hasher};

/// An instruction leaves a loop if it then runs this much less often.
const HOISTED: f32 = 0.6;
/// It leaves no more loops than this.
const MAX_LOOPS: usize = 8;
/// The table of known instructions has no more entries, so that it stays in the cache.
const MAX_KNOWN: usize = 1 << 15;

#[derive(Default)]
pub struct Sharing {
    /// By the low bits of a hash: its high bits, and the seat of the last instruction that had them.
    known: Vec<(u32, u32)>,
    /// For each register, whether it follows from constants alone.
    is_constant: Vec<bool>,
}

impl Sharing {
    /// Also gives each instruction its seat, and each register its home.
    pub(super) fn run(
        &mut self,
        context: Context,
        schedule: &mut Schedule,
        seats: &mut Vec<Seat>,
        ruler: &mut Ruler,
    ) {
        let Context { function, flow, .. } = context;
        reset(
            &mut self.known,
            (4 * function.register_count()).next_power_of_two().min(MAX_KNOWN),
            (0, NONE),
        );
        reset(&mut self.is_constant, function.register_count(), false);
        seats.clear();
        let (mut end, may_share) = (0, context.may(Pass::Share));
        for block in 0..flow.blocks.len() as u32 {
            let source = flow.source(function, block);
            let unwinding = source.unwind_edge().map_or(NONE, |own| own.0.id().index() as u32);
            for (id, instruction) in source.instruction_numbers().zip(source.instructions()) {
                if is_empty_call_frame(instruction) {
                    continue;
                }
                let mut brief = read::brief(context, schedule, instruction, id, end);
                let rank = match brief.kind {
                    InstructionKind::Phi => Rank::Phi,
                    _ if brief.marks.contains(Marks::TERMINATOR) => Rank::Terminator,
                    _ if id >= unwinding => {
                        brief.marks |= Marks::MAY_BE_SKIPPED;
                        brief.freedom = brief.freedom.max(Freedom::Fixed);
                        Rank::Unwinding
                    }
                    _ => Rank::Own,
                };
                let mut seat = Seat { block, rank, brief };
                if brief.results > 0 {
                    if may_share && brief.freedom <= Freedom::ClobbersFlags {
                        self.improve(context, schedule, (seats, ruler), instruction, &mut seat);
                    }
                    for at in brief.start..brief.start + brief.results as u32 {
                        schedule.homes[schedule.registers[at as usize] as usize] = seat.block;
                    }
                }
                seats.push(seat);
                end = brief.end;
            }
        }
    }

    #[inline]
    fn improve(
        &mut self,
        context: Context,
        schedule: &mut Schedule,
        (seats, ruler): (&[Seat], &mut Ruler),
        instruction: Instruction,
        seat: &mut Seat,
    ) {
        let (Context { function, flow, isa, .. }, brief) = (context, seat.brief);
        let (result, reads) = (schedule.result(&brief), schedule.reads(&brief));
        let is_constant = reads.iter().fold(true, |all, &own| all & self.is_constant[own as usize]);
        self.is_constant[result as usize] = is_constant;
        // A load is invariant only for the addresses that it really gets.
        if !is_constant && instruction.memory_access().is_some() {
            return;
        }
        if brief.freedom == Freedom::Pure
            && flow.blocks[seat.block as usize].in_loop != 0
            && !isa.info(brief.opcode).is_some_and(|info| info.may_trap)
            && context.options.runs(Pass::Hoist)
            && let Some(block) = outside(context, schedule, reads, seat.block)
        {
            (seat.block, seat.rank) = (block, Rank::Hoisted);
            seat.brief.marks |= Marks::MOVED;
        }
        let hash = hash(instruction, reads);
        let (place, high) = (hash as usize & (self.known.len() - 1), (hash >> 32) as u32);
        let last = std::mem::replace(&mut self.known[place], (high, seats.len() as u32));
        let Some(earlier) = seats.get(last.1 as usize).filter(|_| last.0 == high) else { return };
        // One instruction costs less than to keep its result for long.
        let mut is_worth_it = || {
            earlier.block == seat.block
                || seat.rank == Rank::Hoisted
                || !reads.is_empty()
                || brief.opcode.instruction().is_none()
                || ruler.count(isa, instruction) > 1
        };
        if flow.dominates(earlier.block, seat.block)
            && schedule.reads(&earlier.brief) == reads
            && is_worth_it()
            && is_alike(instruction, function.instruction_at(earlier.brief.id as usize))
            && merge(isa, schedule, result, schedule.result(&earlier.brief))
        {
            (seat.block, self.known[place]) = (NONE, last);
        }
    }
}

#[inline]
fn is_empty_call_frame(instruction: Instruction) -> bool {
    instruction.kind() == InstructionKind::CallFrame && call_frame_bytes(instruction) == 0
}

/// Whether two are the same but for their virtual registers.
fn is_alike(a: Instruction, b: Instruction) -> bool {
    let is_same = |(a, b): (&Operand, &Operand)| match (*a, *b) {
        (Operand::Def(_), Operand::Def(_)) | (Operand::Use(_), Operand::Use(_)) => true,
        (Operand::Part(_, part), Operand::Part(_, other)) => part == other,
        _ => a == b,
    };
    a.opcode() == b.opcode()
        && a.operands().len() == b.operands().len()
        && a.operands().iter().zip(b.operands()).all(is_same)
}

/// Lets `kept` take the place of `dropped`, if enough registers suit both.
fn merge(isa: &Isa, schedule: &mut Schedule, dropped: u32, kept: u32) -> bool {
    let ([a, b], target) =
        ([dropped, kept].map(|own| schedule.classes[own as usize]), isa.registers.target);
    // Classes of different widths may have the same registers.
    let common = target
        .common_subclass(a, b)
        .filter(|&own| [a, b].iter().all(|&old| target.class_bits(old) == target.class_bits(own)))
        .filter(|_| agree(isa.registers.class(a).allowed, isa.registers.class(b).allowed));
    common
        .map(|class| {
            (schedule.names[dropped as usize], schedule.classes[kept as usize]) = (kept, class)
        })
        .is_some()
}

/// The block before a loop in which an instruction runs least often, if it pays to go there.
fn outside(
    Context { flow, .. }: Context,
    schedule: &Schedule,
    reads: &[u32],
    block: u32,
) -> Option<u32> {
    let last_home = reads.iter().map(|&own| schedule.homes[own as usize]).max().unwrap_or(0);
    let loops = std::iter::successors(
        Some(&flow.loops[flow.blocks[block as usize].in_loop as usize]),
        |own| flow.loops.get(own.parent as usize),
    );
    let before = loops
        .take(MAX_LOOPS)
        .take_while(|own| last_home < own.blocks.start)
        .map(|own| flow.dominator(own.blocks.start));
    let best = before
        .filter(|&own| flow.dominates(own, block) && flow.dominates(last_home, own))
        .min_by(|&a, &b| flow.frequency(a).total_cmp(&flow.frequency(b)))?;
    (flow.frequency(best) < HOISTED * flow.frequency(block)).then_some(best)
}

#[inline]
fn hash(instruction: Instruction, reads: &[u32]) -> u64 {
    let mut hasher = FxHasher::with_seed(instruction.opcode().index());
    reads.iter().for_each(|&own| hasher.write_u32(own));
    for operand in instruction.operands() {
        match *operand {
            Operand::Immediate(number) => hasher.write_i64(number.value()),
            Operand::Symbol { symbol, offset, .. } => (symbol, offset).hash(&mut hasher),
            Operand::Slot(slot) => hasher.write_usize(!slot.index()),
            _ => {}
        }
    }
    hasher.finish()
}
