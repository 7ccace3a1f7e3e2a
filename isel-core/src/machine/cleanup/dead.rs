//! Finds the lanes that nothing reads, across phis and loops, and removes the work for them.

use super::Editor;
use crate::machine::flow::{Flow, Move};
use crate::machine::{InstructionData, LaneMask, MachineFunction, Operand, VirtualRegister};
use crate::target::tables::OperandInfo;
use crate::target::{Opcode, Role};
use isel_ops::Ordering;

struct Demand<'e> {
    editor: &'e Editor<'e>,
    /// For each register, the lanes that are read. Each is added at most once.
    used: Vec<LaneMask>,
    is_needed: Vec<bool>,
    /// Needed instructions that have yet to pass their demand on.
    pending: Vec<usize>,
}

pub(super) fn run(editor: &mut Editor) {
    let Demand { used, is_needed, .. } = Demand::find(editor);
    editor.sweep(|editor, position| {
        if !is_needed[position] {
            return editor.remove(position);
        }
        let instruction = &editor.function.instructions[position];
        let Some(Move { result, flows }) = editor.function.as_move(instruction) else { return };
        let matters = |flow: Flow| flow.backward(used[result.index()]) != LaneMask::NONE;
        match editor.at(position) {
            (Opcode::REG_SEQUENCE, _) => editor.retain_parts(result, |part| matters(flows[part])),
            (Opcode::INSERT_SUBREG, &[_, old, ..]) if !matters(flows[1]) => {
                editor.replace(result, old)
            }
            (Opcode::INSERT_SUBREG, &[_, _, value, index]) if !matters(flows[0]) => {
                editor.redefine(result, Opcode::REG_SEQUENCE, &[value, index])
            }
            _ => {}
        }
    });
}

/// Whether an instruction must stay although nothing reads its results.
fn has_effect(function: &MachineFunction, instruction: &InstructionData) -> bool {
    let Some(index) = instruction.opcode.instruction() else {
        let first = function.operands_of(instruction).first();
        return matches!(instruction.opcode, Opcode::BARRIER | Opcode::ASSEMBLY)
            || !matches!(first, Some(Operand::Def(_)));
    };
    let info = &function.target.tables.instructions[index];
    let access = function.accesses.get(instruction.access as usize);
    let is_plain = access.is_some_and(|it| !it.volatile && it.ordering == Ordering::Plain);
    info.has_effect || (info.accesses_memory && !is_plain)
}

impl<'e> Demand<'e> {
    fn find(editor: &'e Editor<'e>) -> Demand<'e> {
        let function = &*editor.function;
        let mut demand = Demand {
            editor,
            used: vec![LaneMask::NONE; function.classes.len()],
            is_needed: vec![false; function.instructions.len()],
            pending: Vec::new(),
        };
        for (position, _) in editor.instructions().filter(|it| has_effect(function, it.1)) {
            demand.need(position);
        }
        while let Some(position) = demand.pending.pop() {
            demand.pass_on(position);
        }
        demand
    }

    fn need(&mut self, position: usize) {
        if !std::mem::replace(&mut self.is_needed[position], true) {
            self.pending.push(position);
        }
    }

    fn read(&mut self, register: VirtualRegister, lanes: LaneMask) {
        let used = &mut self.used[register.index()];
        if lanes.without(*used) == LaneMask::NONE {
            return;
        }
        *used = *used | lanes;
        let position = self.editor.position_of(register);
        let opcode = self.editor.at(position).0;
        // What a move demands grows with what is demanded of it.
        let is_move = opcode.instruction().is_none()
            && !matches!(opcode, Opcode::BARRIER | Opcode::FREEZE | Opcode::ASSEMBLY);
        if self.is_needed[position] && is_move {
            self.pending.push(position);
        }
        self.need(position);
    }

    fn pass_on(&mut self, position: usize) {
        let function = &*self.editor.function;
        let instruction = &function.instructions[position];
        if let Some(Move { result, flows }) = function.as_move(instruction) {
            let lanes = self.used[result.index()];
            return flows.into_iter().for_each(|flow| self.read(flow.source, flow.backward(lanes)));
        }
        for register in function.operands_of(instruction).iter().filter_map(|it| it.read()) {
            self.read(register, function.all_lanes(register));
        }
        let Some(index) = instruction.opcode.instruction() else { return };
        let info = &function.target.tables.instructions[index];
        for operand in info.operands {
            // Flags are set among the instructions of the same rule, so the search is short.
            if let OperandInfo::Flags(flags) = *operand
                && let setting = Operand::Physical(flags, Role::ImplicitDef)
                && let Some(setter) =
                    (0..position).rfind(|&it| self.editor.at(it).1.contains(&setting))
            {
                self.need(setter);
            }
        }
    }
}
