//! Values. A copy within one site costs nothing, so its result is the same value as its source.

use super::Input;
use crate::isa::Ruler;
use crate::registers::{Cells, Registers};
use crate::support::{NONE, Result, reset, unsupported};
use isel_core::__private::{InstructionInfo, InstructionKind, OperandInfo};
use isel_core::machine::{Instruction, Operand, Placement, Role, VirtualRegister};
use isel_core::{Class, Opcode, Register, Subreg};

/// A constant that takes more instructions is better reloaded.
const MAX_REMADE: u32 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Computed,
    Undefined,
    /// This register always holds it.
    Constant(Register),
    /// This instruction gives it wherever it stands.
    Remade(u32),
}

#[derive(Clone, Copy)]
pub struct Value {
    pub allowed: Cells,
    /// The class that holds all bits that matter.
    pub class: Class,
    pub origin: Origin,
    /// How many instructions it takes to get it back into a register.
    pub reload_cost: u8,
}

/// A value has the number of the virtual register that defines it. Later ones belong to none.
#[derive(Default)]
pub struct Values {
    pub all: Vec<Value>,
    of_register: Vec<u32>,
    /// For each value, how many operands read it.
    pub reads: Vec<u32>,
    /// The loop around its definition.
    pub loops: Vec<u32>,
    /// A phi that it is an input of.
    pub feeds: Vec<u32>,
    ruler: Ruler,
}

/// Whether values that need registers of both sets can be one, and still have enough to choose from.
#[inline]
pub fn agree(a: Cells, b: Cells) -> bool {
    a == b || 2 * (a & b).count_ones() > a.count_ones().max(b.count_ones())
}

impl Values {
    pub fn find(&mut self, input: Input) -> Result<()> {
        let Input { function, flow, .. } = input;
        let count = function.register_count();
        self.all.clear();
        self.all
            .extend(function.register_classes().iter().map(|&class| Values::blank(input, class)));
        self.of_register.clear();
        self.of_register.extend(0..count as u32);
        reset(&mut self.reads, count, 0);
        reset(&mut self.loops, count, 0);
        reset(&mut self.feeds, count, NONE);
        for (place, block) in (0..).zip(&flow.blocks) {
            for instruction in flow.source(function, place).instructions() {
                let is_phi = instruction.opcode() == Opcode::PHI;
                if self.names_again(input, instruction)? {
                    continue;
                }
                for operand in instruction.operands() {
                    match *operand {
                        Operand::Def(register) => self.loops[register.index()] = block.in_loop,
                        Operand::Use(register) | Operand::Part(register, _) if !is_phi => {
                            self.reads[self.of_register[register.index()] as usize] += 1
                        }
                        _ => {}
                    }
                }
            }
        }
        let phis = function
            .blocks()
            .flat_map(|block| block.instructions().take_while(|it| it.opcode() == Opcode::PHI));
        for operands in phis.map(Instruction::operands) {
            let Operand::Def(phi) = operands[0] else { continue };
            for &operand in operands {
                if let Operand::Use(register) = operand {
                    let value = self.of(register) as usize;
                    (self.reads[value], self.feeds[value]) =
                        (self.reads[value] + 1, phi.index() as u32);
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn blank(input: Input, class: Class) -> Value {
        Value {
            allowed: input.isa.registers.class(class).allowed & !input.limits.reserved,
            class,
            origin: Origin::Computed,
            reload_cost: 1,
        }
    }

    pub fn add(&mut self, input: Input, class: Class) -> u32 {
        self.all.push(Values::blank(input, class));
        self.all.len() as u32 - 1
    }

    #[inline]
    pub fn of(&self, register: VirtualRegister) -> u32 {
        self.of_register[register.index()]
    }

    /// Whether the instruction that defines a register leaves nothing to do.
    #[inline]
    pub fn is_free(&self, register: VirtualRegister) -> bool {
        let value = self.of(register) as usize;
        value != register.index()
            || matches!(self.all[value].origin, Origin::Undefined | Origin::Constant(_))
    }

    /// Notes what the result is, and says whether it is only another name for a value.
    #[inline]
    fn names_again(&mut self, input: Input, instruction: Instruction) -> Result<bool> {
        let (opcode, registers) = (instruction.opcode(), &input.isa.registers);
        let &[Operand::Def(result), ref rest @ ..] = instruction.operands() else {
            return Ok(false);
        };
        if let Some(info) = input.isa.info(opcode).filter(|_| !input.isa.traits(opcode).is_copy) {
            if can_be_remade(input, instruction, info)
                && let count @ ..=MAX_REMADE = self.ruler.count(input.isa, instruction)
            {
                let value = &mut self.all[result.index()];
                (value.origin, value.reload_cost) =
                    (Origin::Remade(instruction.id().index() as u32), count as u8);
            }
            return Ok(false);
        }
        let is_undefined =
            |register| self.all[self.of(register) as usize].origin == Origin::Undefined;
        Ok(match (opcode, rest) {
            (Opcode::IMPLICIT_DEF, _) => {
                self.all[result.index()].origin = Origin::Undefined;
                true
            }
            (Opcode::COPY, &[Operand::Physical(register, _)]) => {
                let is_fixed = input.limits.has_fixed_frame
                    && Some(register) == input.isa.tables.stack_pointer;
                if is_fixed || registers.is_constant(register) {
                    self.all[result.index()].origin = Origin::Constant(register);
                }
                self.is_free(result)
            }
            (Opcode::FREEZE | Opcode::PHI | Opcode::BARRIER | Opcode::REG_SEQUENCE, _) => false,
            (_, &[Operand::Use(source) | Operand::Part(source, _)]) => {
                self.alias(input, result, source, matches!(rest[0], Operand::Use(_)))
            }
            (Opcode::INSERT_SUBREG, &[Operand::Use(whole), Operand::Use(part), _])
                if is_undefined(whole) =>
            {
                self.alias(input, result, part, false)
            }
            (Opcode::SUBREG_TO_REG, &[_, Operand::Use(part), _]) => {
                if !self.alias(input, result, part, false) {
                    return Err(unsupported(
                        "an instruction that zeroes another register than its result",
                    ));
                }
                let (class, value) = (
                    input.function.class(result),
                    &mut self.all[self.of_register[part.index()] as usize],
                );
                value.class = wider(registers, value.class, class);
                true
            }
            _ => false,
        })
    }

    fn alias(
        &mut self,
        input: Input,
        result: VirtualRegister,
        source: VirtualRegister,
        is_whole: bool,
    ) -> bool {
        let (registers, value) = (&input.isa.registers, self.of(source));
        let (new, old) = (self.all[result.index()], &mut self.all[value as usize]);
        let is_single = |class| registers.class(class).is_single;
        let shares_site =
            (is_single(new.class) && is_single(old.class)) || (is_whole && new.class == old.class);
        let common = new.allowed & old.allowed;
        if !shares_site
            || !(agree(new.allowed, old.allowed)
                || (common != 0 && (common == new.allowed || common == old.allowed)))
        {
            return false;
        }
        (old.allowed, self.of_register[result.index()]) = (common, value);
        true
    }

    /// Keeps a value to the sites whose registers have a part.
    pub fn require_part(&mut self, registers: &Registers, value: u32, subreg: Subreg) {
        let value = &mut self.all[value as usize];
        let having = registers
            .class(value.class)
            .order
            .iter()
            .filter(|&&site| registers.part(value.class, site, subreg).is_some());
        value.allowed &= having.fold(0, |cells, &site| cells | registers.cells(site));
    }
}

#[inline]
pub fn wider(registers: &Registers, a: Class, b: Class) -> Class {
    if registers.class(b).bits > registers.class(a).bits { b } else { a }
}

#[inline]
fn can_be_remade(input: Input, instruction: Instruction, info: &InstructionInfo) -> bool {
    let is_plain = !info.has_effect
        && !info.has_implicit
        && matches!(info.kind, InstructionKind::Ordinary | InstructionKind::Move);
    let is_fixed = |operand: &Operand| match *operand {
        Operand::Use(_) | Operand::Part(..) => false,
        Operand::Physical(register, role) => {
            role == Role::Use && input.isa.registers.is_constant(register)
        }
        _ => true,
    };
    let is_constant_argument = |operand: &Operand| matches!(operand, Operand::Slot(slot) if matches!(input.function.stack_objects()[slot.index()].placement, Placement::Argument { immutable: true, .. }));
    is_plain
        && matches!(info.results, [OperandInfo::Register(_)])
        && instruction.operands().iter().all(is_fixed)
        && (!info.loads
            || instruction.memory_access().is_some_and(|access| {
                !access.volatile
                    && (access.invariant || instruction.operands().iter().any(is_constant_argument))
            }))
}
