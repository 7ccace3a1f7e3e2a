//! Finds the registers that derive from an undefined one.
//!
//! MIR has no `FREEZE`. A copy serves for a defined value, but llc sees through a copy of an
//! undefined one, and then gives each use whatever some register holds.

use isel_core::machine::{MachineFunction, Operand, VirtualRegister};
use isel_core::{Opcode, Type};
use rustc_hash::FxHashSet;

pub fn maybe_undefined(function: &MachineFunction) -> FxHashSet<VirtualRegister> {
    // Each read of a register, with the results of the instruction that reads it.
    let (mut reads, mut pending) = (Vec::new(), Vec::new());
    for instruction in function.blocks().flat_map(|block| block.instructions()) {
        let operands = instruction.operands();
        let results =
            &operands[..operands.iter().take_while(|own| matches!(own, Operand::Def(_))).count()];
        let leaves_gaps = match (instruction.opcode(), results) {
            (Opcode::IMPLICIT_DEF, _) => true,
            (Opcode::REG_SEQUENCE, &[Operand::Def(whole)]) => {
                let target = function.target();
                let bits = |own: &Operand| {
                    if let Operand::Subreg(part) = *own {
                        target.subreg_bits(part).len()
                    } else {
                        0
                    }
                };
                operands.iter().map(bits).sum::<usize>()
                    < target.class_bits(function.class(whole)) as usize
            }
            // What these give is defined, whatever they take.
            (Opcode::FREEZE | Opcode::BARRIER, _) => continue,
            _ => false,
        };
        if leaves_gaps {
            pending.push(results);
        }
        for operand in operands {
            if let Operand::Use(register) | Operand::Part(register, _) = *operand {
                reads.push((register.index(), results));
            }
        }
    }
    if !pending.is_empty() {
        reads.sort_unstable_by_key(|read| read.0);
    }
    let mut found = FxHashSet::default();
    while let Some(results) = pending.pop() {
        for result in results {
            // A register of the x87 always holds a value, and inline assembly could not tie it.
            if let Operand::Def(register) = *result
                && function.target().class_bits(function.class(register)) != Type::F80.bits()
                && found.insert(register)
            {
                let later = &reads[reads.partition_point(|read| read.0 < register.index())..];
                let own = later.iter().take_while(|read| read.0 == register.index());
                pending.extend(own.map(|read| read.1));
            }
        }
    }
    found
}
