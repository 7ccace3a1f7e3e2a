//! Writes a function anew, with its instructions moved and its registers renamed.

use super::{MachineFunction, Operand};
use crate::target::Class;

impl MachineFunction {
    #[doc(hidden)]
    pub fn instruction_count(&self) -> usize {
        self.instructions.len()
    }

    /// A copy in which the block at each position has the instructions that `order` numbers, and
    /// each register that is read has its new name.
    #[doc(hidden)]
    pub fn rearranged(
        &self,
        order: &[Vec<u32>],
        names: &[u32],
        classes: &[Class],
    ) -> MachineFunction {
        let mut copy = self.clone();
        copy.classes.copy_from_slice(classes);
        for operand in &mut copy.operands {
            if let Operand::Use(register) | Operand::Part(register, _) = operand {
                register.0 = names[register.index()];
            }
        }
        copy.instructions.clear();
        for (block, ids) in copy.blocks.iter_mut().zip(order) {
            let start = copy.instructions.len() as u32;
            copy.instructions.extend(ids.iter().map(|&id| self.instructions[id as usize].clone()));
            block.instructions = start..copy.instructions.len() as u32;
        }
        copy
    }
}
