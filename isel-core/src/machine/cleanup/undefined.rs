//! Finds the lanes that no instruction wrote, across phis and loops, and stops moving them.

use super::Editor;
use crate::machine::flow::{Flow, Move};
use crate::machine::{LaneMask, Operand, VirtualRegister};
use crate::target::Opcode;

const END: u32 = u32::MAX;

pub(super) fn run(editor: &mut Editor) {
    let defined = defined_lanes(editor);
    let brings = |flow: Flow| flow.forward(defined[flow.source.index()]) != LaneMask::NONE;
    editor.sweep(|editor, position| {
        let instruction = &editor.function.instructions[position];
        let Some(Move { result, flows }) = editor.function.as_move(instruction) else { return };
        match instruction.opcode {
            Opcode::IMPLICIT_DEF => {}
            _ if defined[result.index()] == LaneMask::NONE => {
                editor.redefine(result, Opcode::IMPLICIT_DEF, &[])
            }
            Opcode::REG_SEQUENCE => editor.retain_parts(result, |part| brings(flows[part])),
            Opcode::INSERT_SUBREG if !brings(flows[1]) => {
                editor.replace(result, Operand::Use(flows[0].source))
            }
            _ => {}
        }
    });
}

/// Moves start with no lane, and gain each at most once.
fn defined_lanes(editor: &Editor) -> Vec<LaneMask> {
    let function = &*editor.function;
    let registers = (0..function.classes.len() as u32).map(VirtualRegister);
    let mut defined: Vec<LaneMask> = registers.clone().map(|it| function.all_lanes(it)).collect();
    // The flows out of each register are a linked list.
    let mut first_flow = vec![END; defined.len()];
    let mut all_flows: Vec<(Flow, VirtualRegister, u32)> = Vec::new();
    for Move { result, flows } in editor.instructions().filter_map(|it| function.as_move(it.1)) {
        defined[result.index()] = LaneMask::NONE;
        for flow in flows {
            let next =
                std::mem::replace(&mut first_flow[flow.source.index()], all_flows.len() as u32);
            all_flows.push((flow, result, next));
        }
    }
    let mut pending: Vec<VirtualRegister> =
        registers.filter(|it| defined[it.index()] != LaneMask::NONE).collect();
    while let Some(source) = pending.pop() {
        let mut link = first_flow[source.index()];
        while let Some(&(flow, result, next)) = all_flows.get(link as usize) {
            let grown = defined[result.index()] | flow.forward(defined[source.index()]);
            if std::mem::replace(&mut defined[result.index()], grown) != grown {
                pending.push(result);
            }
            link = next;
        }
    }
    defined
}
