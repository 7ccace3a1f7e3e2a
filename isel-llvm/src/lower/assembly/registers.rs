//! MIR can keep an operand to a narrow class only by a number that differs between versions of
//! LLVM, so such an operand gets its register here. So does a pair.

use super::constraints::{Constraint, holder, named_register, within};
use super::{Draft, Lowering};
use crate::error::Result;
use isel_core::__private::Tables;
use isel_core::machine::{AssemblyOperand, AssemblyPlace};
use isel_core::{Class, Register, Type};

impl Lowering<'_, '_> {
    /// A register for the next operand, and the type that it holds.
    pub(super) fn place(
        &self,
        draft: &mut Draft,
        constraint: &Constraint,
        ty: Type,
    ) -> Option<(Type, AssemblyPlace)> {
        let (target, named);
        target = self.module.target();
        let all = Tables::of(target).llc.runtime.constraints.iter().flat_map(|own| own.classes);
        let has_waves = target.device().wave_size.is_some();
        let ((held, class), listed): ((Type, Class), &[Register]) = match constraint.name() {
            // A name that spans several registers says how many, and each starts several tuples.
            Some(name) if has_waves => {
                let register = named_register(target, name)?;
                let has_it =
                    |own: &(Type, Class)| target.class_registers(own.1).contains(&register);
                let (held, _) = holder(ty, all.copied().filter(has_it))?;
                draft.choices.push((draft.assembly.operands.len(), vec![register]));
                return Some((held, AssemblyPlace::Register(register)));
            }
            Some(name) => {
                named = [named_register(target, name)?];
                let has_it =
                    |own: &(Type, Class)| !within(self.subtarget, own.1, &named).is_empty();
                (holder(ty, all.copied().filter(has_it))?, &named)
            }
            None => {
                let registers = constraint.letters(target).filter(|own| own.memory.is_none());
                let fitting = registers
                    .filter_map(|own| Some((holder(ty, own.classes.iter().copied())?, own.among)));
                match fitting.min_by_key(|own| own.0.0 != ty) {
                    Some(best) => best,
                    None => return self.place_in_pair(draft, constraint, ty),
                }
            }
        };
        // In a scalar register, LLVM takes a truth value for a mask of the whole wave.
        if has_waves && ty == Type::I1 && !AssemblyPlace::Class(class).is_divergent(target) {
            return None;
        } else if !listed.is_empty() {
            draft
                .choices
                .push((draft.assembly.operands.len(), within(self.subtarget, class, listed)));
        }
        Some((held, AssemblyPlace::Class(class)))
    }

    /// A value of two words, where the constraint takes any general register.
    fn place_in_pair(
        &self,
        draft: &mut Draft,
        constraint: &Constraint,
        ty: Type,
    ) -> Option<(Type, AssemblyPlace)> {
        let (pairs, word) = (
            Tables::of(self.module.target()).llc.runtime.assembly_pairs,
            self.builder.pointer_type(),
        );
        let (&first, held) = pairs.first().zip(Type::int(2 * word.bits()))?;
        (constraint.codes.contains(&"r") && ty.bits() == held.bits()).then_some(())?;
        draft.choices.push((draft.assembly.operands.len(), pairs.to_vec()));
        Some((held, self.halved(first)?))
    }

    fn halved(&self, whole: Register) -> Option<AssemblyPlace> {
        let target = self.module.target();
        let general = Tables::of(target)
            .llc
            .runtime
            .constraints
            .iter()
            .find(|own| own.names.contains(&"r"))?;
        let (_, class) = holder(self.builder.pointer_type(), general.classes.iter().copied())?;
        let mut halves: [Register; 2] = within(self.subtarget, class, &[whole]).try_into().ok()?;
        halves.sort_by_key(|own| own.index());
        if target.is_big_endian() {
            halves.reverse();
        }
        Some(AssemblyPlace::Pair(whole, halves))
    }

    /// An input in the register of such an output is tied to it, as in a system call.
    pub(super) fn early_output_named(&self, draft: &Draft, name: &str) -> Option<usize> {
        let (target, operands) = (self.module.target(), &draft.assembly.operands);
        let register = named_register(target, name)?;
        let is_there = |(position, registers): &&(usize, Vec<Register>)| {
            matches!(operands.get(*position), Some(AssemblyOperand::Output { is_early: true, .. }))
                && matches!(registers[..], [only] if target.registers_overlap(only, register))
        };
        draft.choices.iter().find(is_there).map(|choice| choice.0)
    }

    /// Those with the least choice go first. An output shares a register with an input only if it must.
    pub(super) fn choose_registers(
        &self,
        Draft { assembly, choices, .. }: &mut Draft,
    ) -> Result<()> {
        let (target, mut taken) = (self.module.target(), Vec::<(Register, [bool; 2])>::new());
        choices.sort_by_key(|choice| choice.1.len());
        for (position, registers) in choices {
            let is_tied = assembly
                .operands
                .iter()
                .any(|own| matches!(own, AssemblyOperand::Tied(to) if to == position));
            let (place, times) = match &mut assembly.operands[*position] {
                AssemblyOperand::Output { place, is_early } => {
                    (place, [*is_early || is_tied, true])
                }
                AssemblyOperand::Input(place) => (place, [true, false]),
                _ => continue,
            };
            let is_free = |register: Register, [before, after]: [bool; 2]| {
                let meets = |other: &Register| target.registers_overlap(register, *other);
                !taken
                    .iter()
                    .any(|own| meets(&own.0) && ((before && own.1[0]) || (after && own.1[1])))
                    && (registers.len() == 1 || !assembly.clobbers.iter().any(meets))
            };
            let first = |times| registers.iter().copied().find(|&own| is_free(own, times));
            let register = first([true; 2]).or_else(|| first(times));
            let register = register
                .ok_or_else(|| self.fault("the assembly needs more registers than there are"))?;
            *place = match *place {
                AssemblyPlace::Pair(..) => self.halved(register).ok_or_else(|| self.misfit())?,
                _ => AssemblyPlace::Register(register),
            };
            taken.push((register, times));
        }
        Ok(())
    }
}
