//! Hoists what a loop does not change, and lets equal instructions share one result.

use super::{Context, Draft, Freedom, Rank, Seat};
use crate::isa::Ruler;
use crate::support::{NONE, reset};
use isel_core::__private::InstructionKind;
use isel_core::machine::{Instruction, Operand};
use isel_core::{Class, Opcode};
use rustc_hash::{FxHashMap, FxHasher};
use std::hash::Hasher;

/// An instruction leaves a loop if it then runs this much less often.
const HOISTED: f32 = 0.6;
/// It leaves no more loops than this.
const MAX_LOOPS: usize = 8;

#[derive(Default)]
pub struct Sharing {
    /// The last instruction of each hash.
    known: FxHashMap<u64, u32>,
    /// For each register, whether it follows from constants alone.
    is_constant: Vec<bool>,
    /// For each register, the class whose other bits its instruction zeroes.
    zeroed: Vec<Option<Class>>,
}

impl Sharing {
    /// Also gives each instruction its seat, and each register its home.
    pub(super) fn run(
        &mut self,
        context: Context,
        draft: &mut Draft,
        ruler: &mut Ruler,
        may_change: bool,
    ) {
        let Context { function, flow, isa } = context;
        // Clearing takes as long as the largest function has made it.
        if self.known.capacity() > 8 * function.instruction_count() {
            self.known = FxHashMap::default();
        }
        self.known.clear();
        reset(&mut self.is_constant, function.register_count(), false);
        reset(&mut self.zeroed, function.register_count(), None);
        for block in 0..flow.blocks.len() as u32 {
            for instruction in flow.source(function, block).instructions() {
                let rank = if instruction.opcode() == Opcode::PHI {
                    Rank::Phi
                } else if instruction.kind().is_terminator() {
                    Rank::Terminator
                } else {
                    Rank::Own
                };
                let mut seat = Seat { block, rank, freedom: Freedom::of(isa, instruction) };
                if self.extends_again(context, draft, instruction) {
                    seat.block = NONE;
                } else if may_change && seat.freedom <= Freedom::ClobbersFlags {
                    self.improve(context, draft, ruler, instruction, &mut seat);
                }
                for operand in instruction.operands() {
                    let Operand::Def(register) = *operand else { break };
                    draft.homes[register.index()] = seat.block;
                }
                draft.seats[instruction.id().index()] = seat;
            }
        }
    }

    /// Whether it is a move that only zeroes what is zero already. Its source then takes its place.
    #[inline]
    fn extends_again(
        &mut self,
        Context { function, isa, .. }: Context,
        draft: &mut Draft,
        instruction: Instruction,
    ) -> bool {
        let (Some(info), Some(&Operand::Def(result))) = (
            isa.info(instruction.opcode()).filter(|info| info.zeroes.is_some()),
            instruction.operands().first(),
        ) else {
            return false;
        };
        self.zeroed[result.index()] = info.zeroes;
        let is_whole =
            || instruction.operands().iter().all(|own| !matches!(own, Operand::Part(..)));
        let source = draft.reads(instruction).next().filter(|&source| {
            info.kind == InstructionKind::Move && self.zeroed[source] == info.zeroes && is_whole()
        });
        source.is_some_and(|source| draft.merge(function, isa, result.index(), source))
    }

    #[inline]
    fn improve(
        &mut self,
        context: Context,
        draft: &mut Draft,
        ruler: &mut Ruler,
        instruction: Instruction,
        seat: &mut Seat,
    ) {
        let (Context { function, flow, isa }, &[Operand::Def(result), ref operands @ ..]) =
            (context, instruction.operands())
        else {
            return;
        };
        let is_constant = draft.reads(instruction).all(|own| self.is_constant[own]);
        self.is_constant[result.index()] = is_constant;
        // A load is invariant only for the addresses that it really gets.
        if !is_constant && instruction.memory_access().is_some() {
            return;
        }
        if seat.freedom == Freedom::Pure
            && flow.blocks[seat.block as usize].in_loop != 0
            && !isa.info(instruction.opcode()).is_some_and(|info| info.may_trap)
            && let Some(block) = outside(context, draft, instruction, seat.block)
        {
            (seat.block, seat.rank) = (block, Rank::Hoisted);
        }
        let id = instruction.id().index() as u32;
        let Some(earlier) = self.known.insert(hash(draft, instruction.opcode(), operands), id)
        else {
            return;
        };
        let (other, other_seat) =
            (function.instruction_at(earlier as usize), draft.seats[earlier as usize]);
        let &[Operand::Def(shared), ref others @ ..] = other.operands() else { return };
        let is_same = |(a, b): (&Operand, &Operand)| match (*a, *b) {
            (Operand::Use(a), Operand::Use(b)) => draft.name(a) == draft.name(b),
            (Operand::Part(a, part), Operand::Part(b, other)) => {
                draft.name(a) == draft.name(b) && part == other
            }
            _ => a == b,
        };
        let is_available = flow.dominates(other_seat.block, seat.block);
        // One instruction costs less than to keep its result for long.
        let is_worth_it = other_seat.block == seat.block
            || seat.rank == Rank::Hoisted
            || draft.reads(instruction).next().is_some()
            || instruction.opcode().instruction().is_none()
            || ruler.count(isa, instruction) > 1;
        let is_equal = other.opcode() == instruction.opcode()
            && others.len() == operands.len()
            && operands.iter().zip(others).all(is_same);
        if is_equal
            && is_available
            && is_worth_it
            && draft.merge(function, isa, result.index(), shared.index())
        {
            seat.block = NONE;
            self.known.insert(hash(draft, instruction.opcode(), operands), earlier);
        }
    }
}

/// The block before a loop in which an instruction runs least often, if it pays to go there.
fn outside(
    Context { flow, .. }: Context,
    draft: &Draft,
    instruction: Instruction,
    block: u32,
) -> Option<u32> {
    let last_home = draft.reads(instruction).map(|own| draft.homes[own]).max().unwrap_or(0);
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
fn hash(draft: &Draft, opcode: Opcode, operands: &[Operand]) -> u64 {
    let mut hasher = FxHasher::with_seed(opcode.index());
    for operand in operands {
        match *operand {
            Operand::Use(register) | Operand::Part(register, _) => {
                hasher.write_usize(draft.name(register))
            }
            Operand::Immediate(number) => hasher.write_i64(number.value()),
            Operand::Symbol { symbol, offset, .. } => {
                std::hash::Hash::hash(&(symbol, offset), &mut hasher)
            }
            Operand::Slot(slot) => hasher.write_usize(!slot.index()),
            Operand::Physical(register, _) => hasher.write_usize(register.index()),
            _ => {}
        }
    }
    hasher.finish()
}
