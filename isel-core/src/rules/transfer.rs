//! Gives calls and returns the values that they pass.

use super::Emitter;
use crate::graph::{Node, NodeId};
use crate::machine::{Operand, span};
use crate::target::{Opcode, Register, Role};
use isel_ops::Op;
use isel_ops::convention::{Duty, Switches};

/// The code of a node that gets or sets a value by its position, rather than in a register.
#[derive(Clone, Copy)]
pub(crate) enum Position {
    Parameter = 1,
    Result,
    Argument,
}

impl Emitter<'_> {
    #[inline]
    pub(crate) fn get_register(&mut self, id: NodeId, node: &Node) {
        let value = match node.code {
            0 => Operand::Physical(Register(node.payload as u16), Role::Use),
            code if code == Position::Result as u8 => self.returned,
            _ => self.parameter(id, node.payload as i64),
        };
        self.define(0, value)
    }

    #[inline]
    pub(crate) fn set_register(&mut self, node: &Node) {
        let value = self.value(node.operands[0]);
        if node.code == Position::Argument as u8 {
            return self.passed.push(value);
        }
        let register = Operand::Physical(Register(node.payload as u16), Role::Def);
        self.generic(Opcode::COPY, &[register, value]);
    }

    fn parameter(&mut self, id: NodeId, position: i64) -> Operand {
        self.by_duty(Duty::Parameter, self.home(id), position)
    }

    /// Adds the values of a call or return to the last instruction of its rule.
    pub(crate) fn attach_transfer(&mut self, node: &Node) {
        let (transfer, tables) =
            (&self.dag.transfers[node.payload as usize], &self.subtarget.target.tables);
        let by_position =
            tables.conventions[transfer.convention.0 as usize].has(Switches::BY_POSITION);
        let is_call = !self.dag.operands_of(node).is_empty();
        if by_position {
            let passed = std::mem::take(&mut self.passed);
            self.add_explicit(&passed);
        } else if is_call {
            self.add_explicit(&[Operand::Preserved(transfer.convention)]);
        }
        for (range, role) in
            [(&transfer.uses, Role::ImplicitUse), (&transfer.defs, Role::ImplicitDef)]
        {
            let registers = self.dag.transfer_registers[span(range)].iter();
            self.function.operands.extend(registers.map(|&own| Operand::Physical(own, role)));
        }
        self.extend_last();
        let duty = if node.op == Op::CALL { Duty::Results } else { Duty::TailResults };
        if by_position
            && is_call
            && let Some(index) = tables.runtime.with_duty(duty).next()
        {
            let start = self.function.operands.len();
            self.instruction(index, &[], None, false);
            if let Some(home) = transfer.result.and_then(|ty| self.subtarget.home(ty)) {
                let result = self.new_register(home.uniform);
                self.function.operands.insert(start, Operand::Def(result));
                self.returned = Operand::Use(result);
                self.extend_last();
            }
        }
    }

    /// Puts operands after the explicit ones of the last instruction.
    fn add_explicit(&mut self, added: &[Operand]) {
        let Some(last) = self.function.instructions.last() else { return };
        let is_implicit =
            |own: &Operand| matches!(own, Operand::Physical(_, role) if role.is_implicit());
        let (start, all) = (last.operands.start as usize, &mut self.function.operands);
        let at = start + all[start..].iter().take_while(|own| !is_implicit(own)).count();
        all.extend_from_slice(added);
        all[at..].rotate_right(added.len());
    }

    fn extend_last(&mut self) {
        if let Some(last) = self.function.instructions.last_mut() {
            last.operands.end = self.function.operands.len() as u32;
        }
    }
}
