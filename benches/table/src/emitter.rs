//! Interprets the program of a rule's result.

use crate::Table;
use crate::bytes::{Reader, Slots};
use crate::opcodes::result::*;
use isel_core::__private::{Emitter, NodeId};
use isel_core::Class;
use isel_core::machine::Operand;

/// `start` begins with the rule's entry in [`Table::RESULTS`].
pub fn emit<T: Table>(e: &mut Emitter, captures: &[NodeId], start: &[u16]) {
    let mut reader = Reader::at(T::BYTES, start[0] as usize | (start[1] as usize) << 16);
    let (mut values, mut count) = (Slots::<Operand>::new(), 0);
    let capture = |reader: &mut Reader| captures[reader.byte() as usize];
    let number = |reader: &mut Reader| reader.number() as u16;
    loop {
        let (opcode, r) = (reader.byte(), &mut reader);
        let value = |reader: &mut Reader| values.get(reader.byte() as usize);
        let made = match opcode {
            VALUE => e.value(capture(r)),
            BASE => e.base(capture(r)),
            FLAGS => e.flags(capture(r)),
            IMMEDIATE => e.immediate(capture(r)),
            POOLED => e.pooled(capture(r)),
            SCRATCH => e.scratch(),
            INTEGER => e.number(r.signed()),
            TRANSFORM => e.number(e.ask(|m| T::transform(r.number() as u32, m, captures))),
            REGISTER => e.physical(number(r)),
            NO_REGISTER => Operand::NoRegister,
            RELOCATE => {
                let relocation = number(r);
                e.relocated(value(r), relocation as u8)
            }
            UNDEFINED => e.undefined(Class(number(r))),
            COPY_TO => e.copy_to(number(r), value(r)),
            EXTRACT => {
                let (class, part) = (number(r), number(r));
                e.extract(value(r), part, class)
            }
            ZEROED => e.zeroed(number(r), number(r), value(r)),
            INSERT => {
                let (class, part, inserted) = (number(r), number(r), value(r));
                e.insert(class, value(r), part, inserted)
            }
            SEQUENCE => {
                let (class, length, mut parts) = (number(r), number(r) as usize, Slots::new());
                (0..length).for_each(|index| parts.set(index, (number(r), value(r))));
                e.sequence(class, parts.first(length))
            }
            EMIT_NODE | MORPH_NODE_TO => {
                let (instruction, traits, length) = (number(r), r.byte(), r.byte() as usize);
                let access = (traits & 0x7f).checked_sub(1).map(|at| captures[at as usize]);
                let mut operands = Slots::new();
                (0..length).for_each(|index| operands.set(index, value(r)));
                let outputs =
                    e.instruction(instruction, operands.first(length), access, traits >= 0x80);
                let results = 0..r.byte() as u32;
                if opcode == MORPH_NODE_TO {
                    return results.for_each(|index| e.define(index as usize, outputs.get(index)));
                }
                for index in results {
                    values.set(count, outputs.get(index));
                    count += 1;
                }
                continue;
            }
            PARTS => {
                let parts = e.parts::<8>(capture(r));
                for &part in &parts[..r.byte() as usize] {
                    values.set(count, part);
                    count += 1;
                }
                continue;
            }
            SKIP_IF_ZEROED => {
                let (zeroed, length) =
                    (e.already_zeroed(capture(r), number(r), number(r)), r.byte());
                let Some(outputs) = zeroed else { continue };
                (0..length).for_each(|_| _ = r.byte());
                outputs.get(0)
            }
            COMPLETE_PARTS => {
                let (length, mut parts) = (r.byte() as usize, Slots::new());
                (0..length).for_each(|index| parts.set(index, value(r)));
                return e.define_parts(parts.first(length));
            }
            COMPLETE_JOINT => {
                return (0..r.byte()).for_each(|_| e.define_joint(capture(r), value(r)));
            }
            COMPLETE_MATCH => {
                return (0..r.byte() as usize).for_each(|index| e.define(index, value(r)));
            }
            _ => unreachable!("the encoder writes no other opcode"),
        };
        values.set(count, made);
        count += 1;
    }
}
