//! Brings accesses to neighbouring memory together, so that they can be encoded as one.

use super::Context;
use crate::brief::{Brief, Freedom};
use crate::isa::PlainAccess;
use crate::schedule::Schedule;
use isel_core::machine::Operand;

/// The second of a pair is looked for among so many instructions.
const WINDOW: usize = 16;

#[derive(Clone, Copy)]
struct Access {
    plain: PlainAccess,
    /// A register, or the complement of a stack slot.
    base: usize,
    offset: i64,
}

impl Access {
    #[inline]
    fn of(Context { function, isa, .. }: Context, names: &[u32], brief: Brief) -> Option<Access> {
        isa.plain_access(brief.opcode.instruction()?)?;
        let instruction = function.instruction_at(brief.id as usize);
        let (plain, operands) = (isa.pairable(instruction)?, instruction.operands());
        let base = match operands[plain.base as usize] {
            Operand::Use(register) => names[register.index()] as usize,
            Operand::Slot(slot) => !slot.index(),
            _ => return None,
        };
        let Operand::Immediate(offset) = operands[plain.offset as usize] else { return None };
        Some(Access { plain, base, offset: offset.value() })
    }

    fn adjoins(self, other: Access) -> bool {
        self.base == other.base
            && self.plain.step.index == other.plain.step.index
            && self.offset.abs_diff(other.offset) == self.plain.bytes as u64
    }

    fn misses(self, other: Access) -> bool {
        self.base == other.base
            && (self.offset + self.plain.bytes as i64 <= other.offset
                || other.offset + other.plain.bytes as i64 <= self.offset)
    }
}

/// A later load comes up to the first, and an earlier store goes down to the second.
pub(super) fn run(context: Context, schedule: &mut Schedule) {
    for block in 0..context.flow.blocks.len() as u32 {
        let range = schedule.after_phis(block);
        let (mut rest, names) = (&mut schedule.briefs.items[range], &schedule.names);
        while let [first, ref later @ ..] = *rest {
            let Some(own) = Access::of(context, names, first) else {
                rest = &mut rest[1..];
                continue;
            };
            let (mut partner, mut between) = (None, smallvec::SmallVec::<[Access; 4]>::new());
            for (distance, &brief) in (1..).zip(later).take(WINDOW) {
                let other = Access::of(context, names, brief);
                let touches_memory = brief.freedom == Freedom::Effect
                    || (!own.plain.is_load && context.isa.facts(brief.opcode).loads);
                match other {
                    Some(other) if own.adjoins(other) => {
                        let moved = if own.plain.is_load { other } else { own };
                        partner =
                            between.iter().all(|&passed| moved.misses(passed)).then_some(distance);
                        break;
                    }
                    Some(other) if touches_memory => between.push(other),
                    None if touches_memory => break,
                    _ => {}
                }
            }
            rest = match partner {
                Some(distance) if own.plain.is_load => {
                    rest[1..=distance].rotate_right(1);
                    &mut rest[2..]
                }
                Some(1) => &mut rest[2..],
                Some(distance) => {
                    rest[..distance].rotate_left(1);
                    if between.is_empty() { &mut rest[distance + 1..] } else { &mut rest[1..] }
                }
                None => &mut rest[1..],
            };
        }
    }
}
