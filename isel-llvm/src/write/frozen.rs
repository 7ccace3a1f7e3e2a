//! Finds the registers that derive from an undefined one.
//!
//! MIR has no `FREEZE`. A copy serves for a defined value, but llc sees through a copy of an
//! undefined one, and then gives each use whatever some register holds.

use isel_core::Opcode;
use isel_core::machine::{MachineFunction, Operand, VirtualRegister};
use rustc_hash::{FxHashMap, FxHashSet};

pub fn maybe_undefined(function: &MachineFunction) -> FxHashSet<VirtualRegister> {
    let (mut results_of_users, mut pending) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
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
                results_of_users.entry(register).or_default().push(results);
            }
        }
    }
    let mut found = FxHashSet::default();
    while let Some(results) = pending.pop() {
        for result in results {
            if let Operand::Def(register) = *result
                && found.insert(register)
            {
                pending.extend(results_of_users.remove(&register).unwrap_or_default());
            }
        }
    }
    found
}
