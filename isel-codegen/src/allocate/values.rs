//! Values. A copy within one site costs nothing, so its result is the same value as its source.

use super::Input;
use super::uses::End;
use crate::brief::{Brief, Marks};
use crate::isa::Ruler;
use crate::registers::{Cells, Registers};
use crate::support::{NONE, Result, reset, unsupported};
use isel_core::machine::{Operand, Placement};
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

/// A value has the name of the virtual register that defines it. Later ones belong to none.
#[derive(Default)]
pub struct Values {
    pub all: Vec<Value>,
    of_name: Vec<u32>,
    /// For each value, how many operands have yet to read it.
    pub reads: Vec<u32>,
    /// A phi that it is an input of.
    pub feeds: Vec<u32>,
    /// The value that stands for it in the blocks that have a frame, if only some have.
    pub in_frame: Vec<u32>,
    ruler: Ruler,
}

/// Whether values that need registers of both sets can be one, and still have enough to choose from.
#[inline]
pub fn agree(a: Cells, b: Cells) -> bool {
    a == b || 2 * (a & b).count_ones() > a.count_ones().max(b.count_ones())
}

impl Values {
    pub fn find(&mut self, input: Input) -> Result<()> {
        let (Input { flow, schedule, .. }, count) = (input, input.schedule.names.len());
        self.all.clear();
        self.all.extend(schedule.classes.iter().map(|&class| Values::blank(input, class)));
        self.of_name.clear();
        self.of_name.extend(0..count as u32);
        self.reads.clone_from(&schedule.read_counts);
        reset(&mut self.feeds, count, NONE);
        for brief in schedule.all(flow) {
            let is_alone = brief.end == brief.start + 1
                && brief.marks & (Marks::REPEATABLE | Marks::PINNED) == Marks::REPEATABLE;
            if brief.marks.contains(Marks::GENERIC)
                & (brief.results > 0)
                & (brief.opcode != Opcode::PHI)
            {
                self.generic(input, brief)?;
            } else if is_alone {
                self.constant(input, brief);
            }
        }
        for phi in (0..flow.blocks.len() as u32).flat_map(|block| schedule.phis(block)) {
            schedule.reads(phi).iter().for_each(|&own| {
                self.feeds[self.of_name[own as usize] as usize] = schedule.result(phi)
            });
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
        self.reads.push(1);
        self.all.len() as u32 - 1
    }

    /// Gives each value that the blocks with a frame read from the others a copy, and lists the pairs.
    pub fn copy_into_frame(&mut self, input: Input) -> Vec<(u32, u32)> {
        let (Input { flow, schedule, .. }, mut pairs) = (input, Vec::new());
        self.in_frame.clear();
        self.in_frame.extend(0..self.all.len() as u32);
        input.for_each_read(
            |block| input.is_framed(block),
            |name| {
                let (value, own) = (self.of(name), self.all[self.of(name) as usize]);
                if self.in_frame[value as usize] == value
                    && own.origin == Origin::Computed
                    && !flow.dominates(input.limits.framed, schedule.homes[value as usize])
                {
                    self.in_frame[value as usize] = self.all.len() as u32;
                    pairs.push((value, self.all.len() as u32));
                    self.all.push(own);
                    self.reads.push(self.reads[value as usize]);
                }
            },
        );
        pairs
    }

    #[inline]
    pub fn of(&self, name: u32) -> u32 {
        self.of_name[name as usize]
    }

    /// Whether the instruction that defines a name leaves nothing to do.
    #[inline]
    pub fn is_free(&self, name: u32) -> bool {
        self.of(name) != name
            || matches!(self.all[name as usize].origin, Origin::Undefined | Origin::Constant(_))
    }

    /// Whether a move's source needs a place, unlike a constant that the move makes itself.
    #[inline]
    pub fn takes_room(&self, from: End) -> bool {
        !matches!(from, End::Value(value) if self.all[value as usize].origin != Origin::Computed)
    }

    /// Notes if an instruction that reads no register can be made again.
    fn constant(&mut self, input: Input, brief: &Brief) {
        let instruction = input.function.instruction_at(brief.id as usize);
        let is_constant_argument = |operand: &Operand| matches!(operand, Operand::Slot(slot) if matches!(input.function.stack_objects()[slot.index()].placement, Placement::Argument { immutable: true, .. }));
        let is_steady = !input.isa.facts(brief.opcode).loads
            || instruction.memory_access().is_some_and(|access| {
                !access.volatile
                    && (access.invariant || instruction.operands().iter().any(is_constant_argument))
            });
        if is_steady && let count @ ..=MAX_REMADE = self.ruler.count(input.isa, instruction) {
            let value = &mut self.all[input.schedule.result(brief) as usize];
            (value.origin, value.reload_cost) = (Origin::Remade(brief.id), count as u8);
        }
    }

    /// Notes if the result is only another name for a value.
    #[inline]
    fn generic(&mut self, input: Input, brief: &Brief) -> Result<()> {
        let (Input { function, isa, schedule, limits, .. }, result) =
            (input, input.schedule.result(brief));
        let is_undefined = |register| {
            self.all[self.of(schedule.name(register)) as usize].origin == Origin::Undefined
        };
        match (brief.opcode, &function.instruction_at(brief.id as usize).operands()[1..]) {
            (Opcode::IMPLICIT_DEF, _) => self.all[result as usize].origin = Origin::Undefined,
            (Opcode::COPY, &[Operand::Physical(register, _)])
                if (limits.has_fixed_frame && brief.marks.contains(Marks::STACK_POINTER))
                    || isa.registers.is_constant(register) =>
            {
                self.all[result as usize].origin = Origin::Constant(register);
            }
            (Opcode::FREEZE | Opcode::BARRIER | Opcode::REG_SEQUENCE, _) => {}
            (_, &[source @ (Operand::Use(register) | Operand::Part(register, _))]) => {
                self.alias(
                    input,
                    result,
                    schedule.name(register),
                    matches!(source, Operand::Use(_)),
                );
            }
            (Opcode::INSERT_SUBREG, &[Operand::Use(whole), Operand::Use(part), _])
                if is_undefined(whole) =>
            {
                self.alias(input, result, schedule.name(part), false);
            }
            (Opcode::SUBREG_TO_REG, &[_, Operand::Use(part), _]) => {
                if !self.alias(input, result, schedule.name(part), false) {
                    return Err(unsupported(
                        "an instruction that zeroes another register than its result",
                    ));
                }
                let value = &mut self.all[self.of_name[result as usize] as usize];
                value.class = wider(&isa.registers, value.class, schedule.classes[result as usize]);
            }
            _ => {}
        }
        Ok(())
    }

    fn alias(&mut self, input: Input, result: u32, source: u32, is_whole: bool) -> bool {
        let (registers, value) = (&input.isa.registers, self.of(source));
        let (new, old) = (self.all[result as usize], &mut self.all[value as usize]);
        let is_single = |class| registers.class(class).is_single;
        let shares_site =
            (is_single(new.class) && is_single(old.class)) || (is_whole && new.class == old.class);
        let common = new.allowed & old.allowed;
        if !shares_site
            || !((common != 0 && (common == new.allowed || common == old.allowed))
                || agree(new.allowed, old.allowed))
        {
            return false;
        }
        (old.allowed, self.of_name[result as usize]) = (common, value);
        self.reads[value as usize] =
            (self.reads[value as usize] + self.reads[result as usize]).saturating_sub(1);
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
