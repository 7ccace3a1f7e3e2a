//! Fills the gaps that the passes leave in tuples, where `llc` mishandles undefined registers.

use super::Editor;
use crate::machine::Operand;
use crate::target::Opcode;
use isel_ops::convention::Duty;

pub(super) fn run(editor: &mut Editor) {
    let target = editor.function.target;
    if target.tables.runtime.with_duty(Duty::Undefined).next().is_none() {
        return;
    }
    editor.sweep(|editor, position| {
        if let (Opcode::INSERT_SUBREG, &[Operand::Def(result), Operand::Use(old), value, index]) =
            editor.at(position)
            && editor.definition(old).0 == Opcode::IMPLICIT_DEF
        {
            editor.redefine(result, Opcode::REG_SEQUENCE, &[value, index]);
        }
        let (Opcode::REG_SEQUENCE, &[Operand::Def(result), ref parts @ ..]) = editor.at(position)
        else {
            return;
        };
        let Some(&[value, Operand::Subreg(given)]) = parts.first_chunk() else { return };
        let is_free = |bit| {
            !parts.iter().any(
                |it| matches!(*it, Operand::Subreg(own) if target.subreg_bits(own).contains(&bit)),
            )
        };
        // Any value will do, and the first part's is at hand.
        let class = editor.function.class(result);
        let alike = target.named_parts(class).iter().filter(|part| {
            Some(part.1) == target.named_class(class, given)
                && target.subreg_bits(part.0).step_by(8).all(is_free)
        });
        let fillers: Vec<_> = alike.flat_map(|part| [value, Operand::Subreg(part.0)]).collect();
        if !fillers.is_empty() {
            let filled = [parts, &fillers].concat();
            editor.redefine(result, Opcode::REG_SEQUENCE, &filled);
        }
    });
}
