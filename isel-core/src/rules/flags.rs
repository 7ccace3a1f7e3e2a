//! Gives a rule its flags: those that arithmetic has left, or else new ones.

use super::Emitter;
use super::emit::Outputs;
use crate::graph::NodeId;
use crate::machine::{Operand, VirtualRegister, span};
use crate::target::tables::{InstructionInfo, OperandInfo};
use crate::target::{Opcode, Role};
use isel_ops::instruction::InstructionKind;

/// How many instructions may lie between arithmetic and a reader of its flags.
const MAX_DISTANCE: usize = 8;

impl Emitter<'_> {
    #[inline]
    pub fn flags(&mut self, id: NodeId) -> Operand {
        let node = self.dag.node(id);
        if node.count == 1
            && let Some((position, info)) = self.last_arithmetic()
            && info.flags == Some(node.op)
            && self.usage[node.operands[0].index()].emitted as usize == position + 1
            && self.operands_at(position)[0]
                == Operand::Def(VirtualRegister(self.usage[node.operands[0].index()].register))
        {
            return self.keep_flags(position, info);
        }
        self.emit_node(id);
        self.last_result
    }

    /// The results of the last arithmetic, if that is this very instruction.
    pub(super) fn already_computed(&mut self, index: u16, operands: &[Operand]) -> Option<Outputs> {
        let (position, info) = self.last_arithmetic()?;
        let &[Operand::Def(result), ref earlier @ ..] = self.operands_at(position) else {
            return None;
        };
        let is_same =
            |((kind, old), new): ((&OperandInfo, &Operand), &Operand)| match (kind, old, new) {
                (OperandInfo::Immediate(_), Operand::Immediate(old), Operand::Immediate(new)) => {
                    old.value() == new.value()
                }
                (OperandInfo::Register(_), Operand::Use(old), Operand::Use(new)) => old == new,
                _ => false,
            };
        (self.function.instructions[position].opcode == Opcode::of_instruction(index)
            && !info.accesses_memory
            && info.operands.iter().zip(earlier).zip(operands).all(is_same))
        .then(|| {
            self.keep_flags(position, info);
            Outputs(result.0)
        })
    }

    fn operands_at(&self, position: usize) -> &[Operand] {
        &self.function.operands[span(&self.function.instructions[position].operands)]
    }

    /// The block's last instruction with `#[flags]`, unless a later one may have changed them.
    #[inline]
    fn last_arithmetic(&self) -> Option<(usize, &'static InstructionInfo)> {
        let all = &self.function.instructions;
        for position in (self.block_start..all.len()).rev().take(MAX_DISTANCE + 1) {
            let opcode = all[position].opcode;
            let Some(info) = self.subtarget.target.instruction_info(opcode) else {
                if matches!(opcode, Opcode::BARRIER | Opcode::FREEZE | Opcode::ASSEMBLY) {
                    return None;
                }
                continue;
            };
            if info.flags.is_some() {
                return Some((position, info));
            }
            let touches_flags = |kind: &OperandInfo| matches!(kind, OperandInfo::Flags(_));
            if info.results.iter().any(touches_flags)
                || info.kind == InstructionKind::Call
                || info.implicit.iter().any(|&(_, role)| role != Role::ImplicitUse)
            {
                return None;
            }
        }
        None
    }

    fn keep_flags(&mut self, position: usize, info: &InstructionInfo) -> Operand {
        let Some(register) = info.results[1].implicit() else { return Operand::NoRegister };
        let operands = span(&self.function.instructions[position].operands);
        for operand in &mut self.function.operands[operands] {
            if *operand == Operand::Physical(register, Role::Clobber) {
                *operand = Operand::Physical(register, Role::ImplicitDef);
            }
        }
        Operand::Physical(register, Role::Use)
    }
}
