//! A program's inline assembly.

use super::body::Speller;
use super::text::{Escaped, put};
use super::unusual::inline_asm::{self, CLOBBER, EARLY_DEF, IMMEDIATE, REGISTER_DEF, REGISTER_USE};
use isel_core::Symbol;
use isel_core::machine::{AssemblyOperand, Operand, Role};

impl Speller<'_> {
    pub(super) fn inline_assembly(
        self,
        out: &mut Vec<u8>,
        results: &[Operand],
        operands: &[Operand],
    ) {
        let [Operand::Immediate(index), operands @ ..] = operands else { return };
        let assembly = &self.function.assemblies()[index.value() as usize];
        put!(out, "INLINEASM &\"", Escaped(&assembly.template), "\", ", assembly.properties);
        let (mut results, mut inputs, mut positions) = (results.iter(), operands.iter(), vec![3]);
        let name = |register| self.function.target().register_name(register);
        // Nothing is written early where an input lies.
        let is_read = |register| {
            let overlaps = |other| self.function.target().registers_overlap(register, other);
            operands
                .iter()
                .any(|own| matches!(*own, Operand::Physical(other, Role::Use) if overlaps(other)))
        };
        for &operand in &assembly.operands {
            let mut rest: &[&str] = &[];
            let value = match operand {
                AssemblyOperand::Output { .. } => results.next().copied(),
                AssemblyOperand::Number(_) | AssemblyOperand::Address(..) => None,
                _ => inputs.next().copied(),
            };
            match (operand, value) {
                (
                    AssemblyOperand::Output { is_early, .. },
                    Some(Operand::Physical(register, _)),
                ) => {
                    let (kind, flag) = if is_early && !is_read(register) {
                        (EARLY_DEF, "early-clobber ")
                    } else {
                        (REGISTER_DEF, "")
                    };
                    put!(out, ", ", kind, ", implicit-def ", flag, "$", name(register))
                }
                (AssemblyOperand::Output { is_early: true, .. }, _) => {
                    put!(out, ", ", EARLY_DEF, ", def early-clobber ")
                }
                (AssemblyOperand::Output { .. }, _) => put!(out, ", ", REGISTER_DEF, ", def "),
                (_, Some(Operand::Physical(register, _))) => {
                    put!(out, ", ", REGISTER_USE, ", $", name(register))
                }
                (AssemblyOperand::Tied(to), _) => put!(out, ", ", inline_asm::tied_use(to), ", "),
                (AssemblyOperand::Memory(_, others), _) => {
                    rest = others;
                    put!(out, ", ", inline_asm::memory(1 + others.len()), ", ")
                }
                (AssemblyOperand::Input(_), _) => put!(out, ", ", REGISTER_USE, ", "),
                (AssemblyOperand::Number(number), _) => put!(out, ", ", IMMEDIATE, ", ", number),
                (AssemblyOperand::Address(id, offset), _) => {
                    put!(out, ", ", IMMEDIATE, ", ");
                    self.operand(
                        out,
                        &Operand::Symbol { symbol: Symbol::Global(id), offset, relocation: None },
                    );
                }
            }
            if let Some(value @ (Operand::Def(_) | Operand::Use(_))) = value {
                self.operand(out, &value);
                if let AssemblyOperand::Tied(to) = operand {
                    put!(out, "(tied-def ", positions[to], ")");
                }
            }
            rest.iter().for_each(|text| put!(out, ", ", *text));
            positions.push(positions[positions.len() - 1] + 2 + rest.len());
        }
        for &register in &assembly.clobbers {
            let flag = if is_read(register) { "" } else { "early-clobber " };
            put!(out, ", ", CLOBBER, ", implicit-def dead ", flag, "$", name(register));
        }
        put!(out, "\n");
    }
}
