//! Follows the values in physical registers through a block, unit by unit.

use super::Check;
use crate::machine::{Instruction, MachineFunction, Operand};
use crate::target::{Opcode, Register, RegisterUnit, Role, Target};

/// The last write of a unit.
#[derive(Clone, Copy)]
struct Write {
    register: Register,
    /// The position of its instruction, from 1 on; 0 for a value that is live on entry.
    position: usize,
    /// It is a copy, and so meant to be read, but nothing has read it yet.
    is_awaited: bool,
    /// A call or a clobber has overwritten it.
    is_lost: bool,
}

pub(super) struct PhysicalValues<'f> {
    function: &'f MachineFunction,
    /// The units that the block has written. Any other holds what the machine keeps there.
    written: Vec<(RegisterUnit, Write)>,
    /// For each register, once it is known.
    is_reserved: Vec<Option<bool>>,
}

impl<'f> PhysicalValues<'f> {
    pub fn new(function: &'f MachineFunction) -> PhysicalValues<'f> {
        PhysicalValues {
            function,
            written: Vec::new(),
            is_reserved: vec![None; function.target.tables.registers.len()],
        }
    }

    pub fn start_block(&mut self, live_ins: &[Register]) {
        self.written.clear();
        live_ins.iter().for_each(|&register| self.note(register, 0, false));
    }

    fn target(&self) -> &'static Target {
        self.function.target
    }

    fn name(&self, register: Register) -> &'static str {
        self.target().register_name(register)
    }

    fn is_reserved(&mut self, register: Register) -> bool {
        *self.is_reserved[register.index()]
            .get_or_insert_with(|| self.function.subtarget().is_reserved(register))
    }

    fn note(&mut self, register: Register, position: usize, is_awaited: bool) {
        let units = self.target().register_units(register);
        self.written.retain(|(unit, _)| !units.contains(unit));
        self.written.extend(
            units
                .iter()
                .map(|&unit| (unit, Write { register, position, is_awaited, is_lost: false })),
        );
    }

    /// `is_operand` says that it holds a value that the block must have put there.
    fn read(&mut self, register: Register, is_operand: bool) -> Check {
        let (target, name) = (self.target(), self.name(register));
        let units = target.register_units(register);
        let found = || self.written.iter().filter(|(unit, _)| units.contains(unit));
        let overwrites = |(unit, later): &(RegisterUnit, Write), earlier: &Write| {
            earlier.position < later.position
                && target.register_units(earlier.register).contains(unit)
        };
        if is_operand && found().count() < units.len() {
            return Err(format!("it reads `{name}`, which is not set for it"));
        } else if found().any(|(_, write)| write.is_lost) {
            return Err(format!(
                "it reads `{name}`, which is not set for it: a call or a clobber lies between"
            ));
        } else if let Some((_, later)) =
            found().find(|later| found().any(|earlier| overwrites(later, &earlier.1)))
        {
            return Err(format!(
                "it reads `{name}`, but `{}` was written while that was live",
                self.name(later.register)
            ));
        }
        self.written
            .iter_mut()
            .filter(|(unit, _)| units.contains(unit))
            .for_each(|(_, write)| write.is_awaited = false);
        Ok(())
    }

    /// `what` is the subject of an error.
    fn overwrite(
        &mut self,
        is_hit: impl Fn(RegisterUnit) -> bool,
        what: impl Fn() -> String,
    ) -> Check {
        let target = self.target();
        for (_, write) in self.written.iter_mut().filter(|(unit, _)| is_hit(*unit)) {
            if write.is_awaited {
                return Err(format!(
                    "{} while `{}` is live",
                    what(),
                    target.register_name(write.register)
                ));
            }
            write.is_lost = true;
        }
        Ok(())
    }

    pub fn step(&mut self, instruction: Instruction, position: usize) -> Check {
        let target = self.target();
        let declared =
            target.instruction_info(instruction.opcode()).map_or(&[][..], |info| info.operands);
        for &operand in instruction.operands() {
            if let Operand::Physical(register, Role::Use | Role::ImplicitUse) = operand {
                let is_operand = declared.iter().any(|kind| kind.implicit() == Some(register));
                if is_operand || !self.is_reserved(register) {
                    self.read(register, is_operand)?;
                }
            }
        }
        for &operand in instruction.operands() {
            match operand {
                Operand::Preserved(convention) => {
                    let kept = target.preserved_set(convention);
                    let is_hit = |unit| {
                        !kept.iter().any(|&kept| target.register_units(kept).contains(&unit))
                    };
                    self.overwrite(is_hit, || "it calls".to_owned())?
                }
                Operand::Physical(register, Role::Def | Role::ImplicitDef | Role::Clobber) => {
                    let units = target.register_units(register);
                    self.overwrite(
                        |unit| units.contains(&unit),
                        || format!("it writes `{}`", target.register_name(register)),
                    )?
                }
                _ => {}
            }
        }
        for &operand in instruction.operands() {
            if let Operand::Physical(register, role @ (Role::Def | Role::ImplicitDef)) = operand {
                // An output of inline assembly need not be used.
                let is_awaited = role == Role::Def
                    && instruction.opcode() != Opcode::ASSEMBLY
                    && !self.is_reserved(register);
                self.note(register, position + 1, is_awaited);
            }
        }
        Ok(())
    }
}
