//! A read of a part looks through sequences, insertions and copies.

use super::{Editor, MAX_STEPS};
use crate::machine::Operand::{self, Subreg};
use crate::machine::Operand::{Def, Part, Use};
use crate::machine::VirtualRegister;
use crate::target::parts::{raised, within};
use crate::target::{Class, Opcode};
use std::ops::Range;

/// Where some bits of a register come from.
enum Origin {
    Bits(VirtualRegister, Range<u32>),
    Undefined,
    /// They are computed, or come from several places.
    Here,
}

pub(super) fn rewrite(editor: &mut Editor, position: usize) {
    let (Opcode::COPY, &[Def(result), Part(whole, part)]) = editor.at(position) else { return };
    let target = editor.function.target;
    let Some(class) = target.subreg_class(editor.function.class(whole), part) else { return };
    let (mut register, mut bits, mut deepest) = (whole, target.subreg_bits(part), None);
    for _ in 0..MAX_STEPS {
        match origin(editor, register, &bits) {
            Origin::Bits(source, there) => (register, bits) = (source, there),
            Origin::Undefined => return editor.redefine(result, Opcode::IMPLICIT_DEF, &[]),
            Origin::Here => break,
        }
        deepest = editor.operand_for(register, &bits, class).or(deepest);
    }
    match (deepest, shorter_sequence(editor, register, &bits, editor.function.class(result))) {
        (Some(value @ Use(_)), _) | (Some(value), None) => editor.replace(result, value),
        (_, Some(parts)) => editor.redefine(result, Opcode::REG_SEQUENCE, &parts),
        (None, None) => {}
    }
}

fn overlaps(a: &Range<u32>, b: &Range<u32>) -> bool {
    a.start < b.end && b.start < a.end
}

fn origin(editor: &Editor, register: VirtualRegister, bits: &Range<u32>) -> Origin {
    let target = editor.function.target;
    let in_part = |pair: &[Operand]| {
        let [Use(value), Subreg(part)] = *pair else { return Some(Origin::Here) };
        let part = target.subreg_bits(part);
        let found = within(bits, &part).map_or(Origin::Here, |bits| Origin::Bits(value, bits));
        overlaps(bits, &part).then_some(found)
    };
    match editor.definition(register) {
        (Opcode::IMPLICIT_DEF, _) => Origin::Undefined,
        (Opcode::COPY, &[_, Use(source)]) => Origin::Bits(source, bits.clone()),
        (Opcode::COPY, &[_, Part(source, part)]) => {
            Origin::Bits(source, raised(bits.clone(), target.subreg_bits(part).start))
        }
        (Opcode::REG_SEQUENCE, [_, parts @ ..]) => {
            parts.chunks(2).find_map(in_part).unwrap_or(Origin::Undefined)
        }
        (Opcode::INSERT_SUBREG, [_, Use(old), part @ ..]) => {
            in_part(part).unwrap_or(Origin::Bits(*old, bits.clone()))
        }
        (Opcode::SUBREG_TO_REG, [_, _, part @ ..]) => in_part(part).unwrap_or(Origin::Here),
        _ => Origin::Here,
    }
}

/// The operands of a REG_SEQUENCE in `class` for these bits of a longer one.
fn shorter_sequence(
    editor: &Editor,
    register: VirtualRegister,
    bits: &Range<u32>,
    class: Class,
) -> Option<Vec<Operand>> {
    let (Opcode::REG_SEQUENCE, [_, parts @ ..]) = editor.definition(register) else { return None };
    let (target, mut operands) = (editor.function.target, Vec::new());
    for pair in parts.chunks(2) {
        let [Use(value), Subreg(part)] = *pair else { return None };
        let part = target.subreg_bits(part);
        if overlaps(bits, &part) {
            let (part, own) =
                target.part_among(target.named_parts(class), &within(&part, bits)?)?;
            target.common_subclass(editor.function.class(value), own)?;
            operands.extend([Use(value), Subreg(part)]);
        }
    }
    (!operands.is_empty()).then_some(operands)
}
