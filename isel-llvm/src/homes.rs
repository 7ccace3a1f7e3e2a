//! Where the variables lie that a debugger is told of.

use crate::error::Offset;
use isel_core::machine::{MachineFunction, Operand, VirtualRegister};
use isel_core::{Block, Opcode, Register, StackSlot};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Home {
    /// So far into a stack object.
    Slot(StackSlot, u64),
    /// At the address that the function gets in this register.
    Argument(Register),
    /// At the address that the instruction at this offset moves the stack pointer to.
    Allocated(Offset),
}

/// The virtual registers that hold the addresses of those that are in no stack object.
pub struct Followed(FxHashMap<Home, VirtualRegister>);

impl Followed {
    pub fn find(function: &MachineFunction, homes: &[Option<Home>]) -> Followed {
        let is_needed = homes.iter().flatten().any(|home| !matches!(home, Home::Slot(..)));
        let mut found = FxHashMap::default();
        for block in function.blocks().filter(|_| is_needed) {
            for copy in block.instructions().filter(|own| own.opcode() == Opcode::COPY) {
                match *copy.operands() {
                    [Operand::Def(value), Operand::Physical(register, _)]
                        if block.id() == Block::ENTRY && copy.location() == 0 =>
                    {
                        found.entry(Home::Argument(register)).or_insert(value);
                    }
                    [Operand::Physical(register, _), Operand::Use(value)]
                        if Some(register) == function.target().stack_pointer() =>
                    {
                        found.insert(Home::Allocated(copy.location()), value);
                    }
                    _ => {}
                }
            }
        }
        Followed(found)
    }

    pub fn register(&self, home: Home) -> Option<VirtualRegister> {
        self.0.get(&home).copied()
    }
}
