//! A plain listing of a machine function, for people.

use super::{Instruction, MachineFunction, Operand};
use crate::symbol::Symbol;
use crate::target::Role;
use std::fmt::{self, Display, Formatter};

impl Display for MachineFunction {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for block in self.blocks() {
            writeln!(f, "block{}:", block.id().index())?;
            for instruction in block.instructions() {
                writeln!(f, "  {instruction}")?;
            }
        }
        Ok(())
    }
}

impl Display for Instruction<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let is_result = |operand: &&Operand| {
            matches!(operand, Operand::Def(_) | Operand::Physical(_, Role::Def))
        };
        let (results, operands) =
            self.operands().split_at(self.operands().iter().take_while(is_result).count());
        let list = |operands: &[Operand]| {
            operands
                .iter()
                .map(|&operand| self.function.spell(operand))
                .collect::<Vec<_>>()
                .join(", ")
        };
        if !results.is_empty() {
            write!(f, "{} = ", list(results))?;
        }
        write!(f, "{}{}{}", self.name(), if operands.is_empty() { "" } else { " " }, list(operands))
    }
}

impl MachineFunction {
    #[doc(hidden)]
    pub fn spell(&self, operand: Operand) -> String {
        let target = self.target;
        match operand {
            Operand::Def(register) => {
                format!("%{}:{}", register.0, target.class_name(self.class(register)))
            }
            Operand::Use(register) => format!("%{}", register.0),
            Operand::Part(register, part) => {
                format!("%{}.{}", register.0, target.subreg_name(part))
            }
            Operand::Physical(register, role) => {
                let verb = match role {
                    Role::ImplicitUse => "reads ",
                    Role::ImplicitDef => "writes ",
                    Role::Clobber => "clobbers ",
                    _ => "",
                };
                format!("{verb}${}", target.register_name(register))
            }
            Operand::NoRegister => "$noreg".to_owned(),
            Operand::Immediate(immediate) => immediate.value().to_string(),
            Operand::Symbol { symbol, offset, relocation } => {
                let name = match symbol {
                    Symbol::Global(id) => format!("global{id}"),
                    Symbol::Library(index) => self.library_functions()[index as usize].clone(),
                    Symbol::Constant(index) => format!("constant{index}"),
                    Symbol::JumpTable(index) => format!("table{index}"),
                };
                let address = if offset == 0 { name } else { format!("{name}{offset:+}") };
                relocation.map_or(address.clone(), |part| {
                    format!("{address}[{}]", target.relocation_name(part))
                })
            }
            Operand::Slot(slot) => format!("slot{}", slot.index()),
            Operand::Block(block) => format!("block{}", block.index()),
            Operand::Subreg(part) => target.subreg_name(part).to_owned(),
            Operand::Preserved(convention) => target.preserved_registers(convention).to_owned(),
        }
    }
}
