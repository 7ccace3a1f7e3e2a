//! Writes a function anew, with its instructions moved and its registers renamed.

use super::{MachineFunction, Operand};
use crate::target::Class;

impl MachineFunction {
    #[doc(hidden)]
    pub fn instruction_count(&self) -> usize {
        self.instructions.len()
    }

    /// Becomes `source`, in which the block at each position has the instructions that `order`
    /// numbers, and each register that is read has its new name.
    #[doc(hidden)]
    pub fn rearrange<'o>(
        &mut self,
        source: &MachineFunction,
        order: impl Fn(u32) -> &'o [u32],
        names: &[u32],
        classes: &[Class],
    ) {
        self.restart(source.subtarget(), &source.frame);
        self.classes.extend_from_slice(classes);
        self.accesses.extend_from_slice(&source.accesses);
        self.successors.extend_from_slice(&source.successors);
        self.operands.extend_from_slice(&source.operands);
        for operand in &mut self.operands {
            if let Operand::Use(register) | Operand::Part(register, _) = operand {
                register.0 = names[register.index()];
            }
        }
        self.blocks.extend_from_slice(&source.blocks);
        for (position, block) in (0..).zip(&mut self.blocks) {
            let start = self.instructions.len() as u32;
            self.instructions
                .extend(order(position).iter().map(|&id| source.instructions[id as usize].clone()));
            block.instructions = start..self.instructions.len() as u32;
        }
    }
}
