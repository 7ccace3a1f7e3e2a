//! A tuple whose parts all come from one register, each in its place, is that register or a part
//! of it.

use super::{Editor, MAX_STEPS};
use crate::machine::Operand::{Def, Part, Use};
use crate::machine::{LaneMask, VirtualRegister};
use crate::target::Opcode;

/// A register, and the bit of it at which a tuple would start.
type Place = (VirtualRegister, u32);

pub(super) fn rewrite(editor: &mut Editor, position: usize) {
    if let (Opcode::REG_SEQUENCE | Opcode::INSERT_SUBREG, &[Def(result), ..]) = editor.at(position)
        && let Some((source, start)) = common_place(editor, result)
        && let bits = (start..start + editor.bits(result))
        && let Some(value) = editor.operand_for(source, &bits, editor.function.class(result))
    {
        editor.replace(result, value);
    }
}

/// The place that agrees with all defined lanes of a tuple.
fn common_place(editor: &Editor, tuple: VirtualRegister) -> Option<Place> {
    let function = &*editor.function;
    let (mut current, mut open, mut common) = (tuple, function.all_lanes(tuple), None);
    for _ in 0..MAX_STEPS {
        if open == LaneMask::NONE || common == Some((current, 0)) {
            return common;
        }
        let instruction = &function.instructions[editor.position_of(current)];
        let flows = function.as_move(instruction)?.flows;
        let (old, parts) = match instruction.opcode {
            Opcode::INSERT_SUBREG => (Some(flows[0].source), &flows[1..]),
            Opcode::REG_SEQUENCE | Opcode::IMPLICIT_DEF => (None, &flows[..]),
            _ => return common.filter(|&common| place_of(editor, current, 0) == Some(common)),
        };
        for &part in parts {
            if part.lanes & open != LaneMask::NONE {
                let place = place_of(editor, part.source, 8 * part.shift as u32)?;
                if *common.get_or_insert(place) != place {
                    return None;
                }
                open = open.without(part.lanes);
            }
        }
        let Some(old) = old else { return common };
        current = old;
    }
    None
}

/// The place of a tuple that has `register` from bit `at` on, if that is a copy of a part.
fn place_of(editor: &Editor, mut register: VirtualRegister, at: u32) -> Option<Place> {
    for _ in 0..MAX_STEPS {
        match editor.definition(register) {
            (Opcode::COPY, &[_, Use(source)]) => register = source,
            (Opcode::COPY, &[_, Part(source, index)]) => {
                let start = editor.function.target.subreg_bits(index).start;
                return Some((source, start.checked_sub(at)?));
            }
            _ => break,
        }
    }
    None
}
