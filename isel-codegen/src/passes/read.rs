//! Reads each instruction's operands, once.

use super::Context;
use crate::brief::{Brief, Freedom, Marks};
use crate::schedule::Schedule;
use isel_core::machine::{Instruction, Operand};
use isel_core::{Ordering, Symbol};

/// Its registers go to the schedule's from `start` on, by the names that they have so far.
#[inline]
pub(super) fn brief(
    Context { isa, .. }: Context,
    schedule: &mut Schedule,
    instruction: Instruction,
    id: u32,
    start: u32,
) -> Brief {
    let (opcode, facts) = (instruction.opcode(), isa.facts(instruction.opcode()));
    let (mut marks, mut end, mut results) = (facts.marks, start as usize, 0);
    let (registers, names) = (&mut schedule.registers[..], &schedule.names[..]);
    for operand in instruction.operands() {
        match *operand {
            Operand::Def(register) | Operand::Use(register) | Operand::Part(register, _) => {
                registers[end] = names[register.index()];
                end += 1;
                results += u16::from(matches!(operand, Operand::Def(_)));
                marks.set(
                    Marks::PART,
                    marks.contains(Marks::PART) | matches!(operand, Operand::Part(..)),
                );
            }
            Operand::Physical(register, role) => marks |= isa.roles.of(register, role),
            Operand::Slot(_) => marks |= Marks::SLOT,
            Operand::Preserved(_) => marks |= Marks::TAKES_CELLS,
            Operand::Symbol { symbol: Symbol::JumpTable(_), .. } => marks |= Marks::JUMP_TABLE,
            _ => {}
        }
    }
    let by_marks = match () {
        // A table's address tells which block jumps through it.
        _ if marks.intersects(Marks::PINNED | Marks::JUMP_TABLE) => Freedom::Fixed,
        _ if marks.contains(Marks::CLOBBERS_FLAGS) => Freedom::ClobbersFlags,
        _ => Freedom::Pure,
    };
    let mut freedom = facts.freedom.max(by_marks);
    if facts.loads {
        freedom = freedom.max(match instruction.memory_access() {
            Some(access) if !access.volatile && access.ordering == Ordering::Plain => {
                if access.invariant { Freedom::Pure } else { Freedom::Loads }
            }
            _ => Freedom::Effect,
        });
    }
    Brief { id, start, end: end as u32, results, opcode, marks, kind: facts.kind, freedom }
}
