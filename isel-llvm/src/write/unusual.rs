//! Instructions that MIR has in another form than a machine function.

use super::body::Speller;
use super::frozen::maybe_undefined;
use super::text::{Escaped, put};
use isel_core::__private::{Spelling, Tables};
use isel_core::Opcode;
use isel_core::machine::{Instruction, Operand, Role};

/// The numbers by which LLVM's `INLINEASM` describes itself and each operand.
pub(super) mod inline_asm {
    pub const HAS_SIDE_EFFECTS: u32 = 1;
    pub const LOADS_AND_STORES: u32 = 8 | 16;
    pub const IS_CONVERGENT: u32 = 32;
    pub const REGISTER_USE: u32 = 1 << 3 | 1;
    pub const REGISTER_DEF: u32 = 1 << 3 | 2;
    pub const EARLY_DEF: u32 = 1 << 3 | 3;
    pub const CLOBBER: u32 = 1 << 3 | 4;
    pub const IMMEDIATE: u32 = 1 << 3 | 5;

    pub fn tied_use(result: usize) -> u32 {
        1 << 31 | (result as u32) << 16 | REGISTER_USE
    }

    /// An address of so many operands, for the constraint `m`.
    pub fn memory(operands: usize) -> u32 {
        4 << 16 | (operands as u32) << 3 | 6
    }

    /// The template and the properties come first, and a number precedes each register.
    pub fn position_of_result(result: usize) -> usize {
        3 + 2 * result
    }
}

impl Speller<'_> {
    #[inline(never)]
    pub(super) fn unusual(self, out: &mut Vec<u8>, instruction: Instruction, results: usize) {
        let (results, operands) = instruction.operands().split_at(results);
        let (mut declared, mut rest) =
            operands.split_at(operands.iter().take_while(|operand| !operand.is_implicit()).count());
        let (opcode, mut moved) = (instruction.opcode().0 as usize, None);
        let form = self.spellings.forms[opcode];
        match (form, rest) {
            _ if instruction.opcode() == Opcode::BARRIER => {
                let keeps_memory =
                    matches!(operands[0], Operand::Immediate(flag) if flag.value() == 0);
                let memory = if keeps_memory { 0 } else { inline_asm::LOADS_AND_STORES };
                return self.barrier(
                    out,
                    inline_asm::HAS_SIDE_EFFECTS | memory,
                    results,
                    &operands[1..],
                );
            }
            _ if instruction.opcode() == Opcode::ASSEMBLY => {
                return self.inline_assembly(out, results, operands);
            }
            _ if instruction.opcode() == Opcode::FREEZE => {
                return self.freeze(out, results, operands);
            }
            (Spelling::Assembly(template), _) => {
                return self.assembly(out, instruction, template, results, operands);
            }
            (Spelling::WithoutLast, _) => _ = declared.split_off_last(),
            (
                Spelling::RegisterFirst | Spelling::RegisterLast,
                &[Operand::Physical(register, role), ..],
            ) => {
                let role = if role == Role::ImplicitUse { Role::Use } else { Role::Def };
                (moved, rest) = (Some(Operand::Physical(register, role)), &rest[1..]);
            }
            _ => {}
        }
        let first = moved.take_if(|_| form == Spelling::RegisterFirst);
        self.head(out, instruction, if first.is_some() { first.as_slice() } else { results });
        let (mut separator, ending) = (" ", self.spellings.endings[opcode]);
        for (list, text) in [(declared, ending), (moved.as_slice(), ""), (rest, "")] {
            for operand in list {
                put!(out, std::mem::replace(&mut separator, ", "));
                self.operand(out, operand);
            }
            if !text.is_empty() {
                put!(out, std::mem::replace(&mut separator, ", "), text);
            }
        }
        self.tail(out, instruction);
    }

    fn assembly(
        self,
        out: &mut Vec<u8>,
        instruction: Instruction,
        template: &str,
        results: &[Operand],
        operands: &[Operand],
    ) {
        let declared = Tables::of(self.function.target()).instructions;
        let info = instruction.opcode().instruction().map(|index| &declared[index]);
        let has_effect = results.is_empty() || info.is_some_and(|info| info.has_effect);
        let mut effects = inline_asm::HAS_SIDE_EFFECTS | inline_asm::LOADS_AND_STORES;
        // On a GPU, an effect that is no access may involve the other work items.
        if info.is_some_and(|info| !info.accesses_memory) {
            effects |= inline_asm::IS_CONVERGENT;
        }
        put!(
            out,
            "INLINEASM &\"",
            Escaped(template.as_bytes()),
            "\", ",
            effects * has_effect as u32
        );
        let is_register = |own: &Operand| matches!(own, Operand::Use(_));
        for result in results {
            // The template may write a result before it has read all operands.
            if operands.iter().any(is_register) {
                put!(out, ", ", inline_asm::EARLY_DEF, ", def early-clobber ");
            } else {
                put!(out, ", ", inline_asm::REGISTER_DEF, ", def ");
            }
            self.operand(out, result);
        }
        for operand in operands {
            let kind = match operand {
                Operand::Physical(_, Role::Clobber) => inline_asm::CLOBBER,
                Operand::Use(_) | Operand::Physical(..) => inline_asm::REGISTER_USE,
                _ => inline_asm::IMMEDIATE,
            };
            put!(out, ", ", kind, ", ");
            self.operand(out, operand);
        }
        put!(out, "\n");
    }

    fn freeze(self, out: &mut Vec<u8>, results: &[Operand], operands: &[Operand]) {
        let undefined = self.maybe_undefined.get_or_init(|| maybe_undefined(self.function));
        if matches!(operands, [Operand::Use(source)] if undefined.contains(source)) {
            return self.barrier(out, 0, results, operands);
        }
        self.operand(out, &results[0]);
        put!(out, " = COPY ");
        self.operand(out, &operands[0]);
        put!(out, "\n");
    }

    /// Inline assembly that does nothing. Each result is tied to the input in its position.
    fn barrier(self, out: &mut Vec<u8>, effects: u32, results: &[Operand], inputs: &[Operand]) {
        // An empty template does not need its inputs at once, and there may not be registers for all.
        let (tied, others) = inputs.split_at(results.len());
        let (early, last) = others.split_at(others.len().saturating_sub(1));
        for input in early {
            put!(out, "INLINEASM &\"\", ", inline_asm::HAS_SIDE_EFFECTS);
            put!(out, ", ", inline_asm::REGISTER_USE, ", ");
            self.operand(out, input);
            put!(out, "\n    ");
        }
        put!(out, "INLINEASM &\"\", ", effects);
        for result in results {
            put!(out, ", ", inline_asm::REGISTER_DEF, ", def ");
            self.operand(out, result);
        }
        for (index, input) in tied.iter().chain(last).enumerate() {
            let is_tied = index < results.len();
            let kind = if is_tied { inline_asm::tied_use(index) } else { inline_asm::REGISTER_USE };
            put!(out, ", ", kind, ", ");
            self.operand(out, input);
            if is_tied {
                put!(out, "(tied-def ", inline_asm::position_of_result(index), ")");
            }
        }
        put!(out, "\n");
    }

    /// A table whose blocks are operands of its branch. The last serves for any other index.
    #[cold]
    pub(super) fn table_in_place(self, out: &mut Vec<u8>, index: u32) {
        let blocks = &self.function.jump_tables()[index as usize];
        for (position, block) in blocks.iter().chain(blocks.last()).enumerate() {
            put!(out, if position == 0 { "%bb." } else { ", %bb." }, block.index());
        }
    }
}
