//! The target's instructions, with the moves that their ties and fixed registers need.

use super::Reader;
use crate::allocate::body::Access;
use crate::allocate::uses::{End, Use, UseKind};
use crate::allocate::values::Origin;
use crate::allocate::{Input, Step};
use crate::brief::{Brief, Marks};
use crate::registers::{Cells, MAX_CELLS, call_bit};
use crate::support::{Result, unsupported};
use isel_core::__private::{InstructionKind, Writing};
use isel_core::machine::{Operand, Role};
use isel_core::{Class, Register};

/// A wish counts for this much of a move.
const WISHED: f32 = 0.25;

fn is_virtual(operand: &Operand) -> bool {
    matches!(operand, Operand::Def(_) | Operand::Use(_) | Operand::Part(..))
}

impl Reader<'_> {
    #[inline]
    pub(super) fn instruction(&mut self, brief: &Brief) {
        if brief.kind == InstructionKind::CallFrame && self.input.limits.has_fixed_frame {
            return;
        }
        let first = self.add_accesses(brief);
        if brief.marks.intersects(Marks::TAKES_CELLS | Marks::CONSTRAINED) {
            return self.constrained(brief, first);
        }
        let node = self.node();
        self.add_step(brief, node, first, false);
        self.note_accesses(node, first);
    }

    /// Gives the position of the first.
    #[inline(always)]
    fn add_accesses(&mut self, brief: &Brief) -> usize {
        let (schedule, first) = (self.input.schedule, self.body.accesses.len());
        for &result in schedule.results(brief) {
            self.body.accesses.push((Access::Write(result), schedule.classes[result as usize]));
        }
        if brief.marks.contains(Marks::PART) {
            self.read_parts(brief);
        } else {
            schedule
                .reads(brief)
                .iter()
                .for_each(|&name| self.read(self.named(name), schedule.classes[name as usize]));
        }
        first
    }

    /// A part of a tuple is moved out first.
    #[inline(never)]
    fn read_parts(&mut self, brief: &Brief) {
        let Input { function, schedule, .. } = self.input;
        for &operand in function.instruction_at(brief.id as usize).operands() {
            match operand {
                Operand::Use(register) => self.read(self.value(register), schedule.class(register)),
                Operand::Part(register, subreg) => {
                    let class = function
                        .target()
                        .subreg_class(schedule.class(register), subreg)
                        .unwrap_or(Class(0));
                    let from = self.part(register, subreg);
                    let copy = self.copied(from, class);
                    self.body.accesses.push((Access::Read(copy), class));
                }
                _ => {}
            }
        }
    }

    #[inline(always)]
    fn read(&mut self, value: u32, class: Class) {
        let (registers, reads) =
            (&self.input.isa.registers, &mut self.values.reads[value as usize]);
        *reads = reads.saturating_sub(1);
        let access = match self.values.all[value as usize].origin {
            Origin::Computed | Origin::Remade(_) => Access::Read(value),
            Origin::Undefined => Access::Undefined,
            Origin::Constant(own) => match registers.at(class, registers.site(own)) {
                Some(own) => Access::Physical(own),
                None => Access::Read(self.copied(End::Value(value), class)),
            },
        };
        self.body.accesses.push((access, class));
    }

    #[inline(never)]
    fn copied(&mut self, from: End, class: Class) -> u32 {
        let copy = self.values.add(self.input, class);
        self.add_move(self.next_node(), End::Value(copy), from);
        self.close_moves();
        copy
    }

    #[inline]
    fn add_step(&mut self, brief: &Brief, node: u32, first: usize, is_swapped: bool) {
        self.body.steps.push((
            node,
            Step::Instruction {
                id: brief.id,
                registers: first as u32,
                is_swapped,
                marks: brief.marks,
            },
        ));
    }

    /// Results come first among the operands, but last in time.
    #[inline]
    fn note_accesses(&mut self, node: u32, first: usize) {
        for &(access, _) in self.body.accesses[first..].iter().rev() {
            let (value, kind) = match access {
                Access::Read(value) => (value, UseKind::Read),
                Access::Write(value) => (value, UseKind::Write),
                Access::Early(value) => (value, UseKind::Early),
                Access::Modify(value) => (value, UseKind::Modify),
                _ => continue,
            };
            self.body.uses.push(Use::new(
                value,
                2 * node + u32::from(kind == UseKind::Write),
                kind,
                self.frequency,
            ));
        }
    }

    /// The cells that an instruction reads, those in which it leaves values, and all that it changes.
    #[inline]
    fn physical(&self, brief: &Brief) -> [Cells; 3] {
        let (registers, [mut read, mut defined, mut changed]) = (&self.input.isa.registers, [0; 3]);
        if !brief.marks.contains(Marks::TAKES_CELLS) {
            return [0; 3];
        }
        for operand in self.input.function.instruction_at(brief.id as usize).operands() {
            match *operand {
                Operand::Physical(register, Role::Use | Role::ImplicitUse) => {
                    read |= registers.cells_of(register)
                }
                Operand::Physical(register, Role::Clobber) => {
                    changed |= registers.cells_of(register)
                }
                Operand::Physical(register, _) => defined |= registers.cells_of(register),
                Operand::Preserved(convention) => changed |= call_bit(convention),
                _ => {}
            }
        }
        [read, defined, changed | defined].map(|cells| cells & !registers.reserved)
    }

    fn constrained(&mut self, brief: &Brief, first: usize) {
        let [read, defined, changed] = self.physical(brief);
        let moves = self.body.moves.len();
        if read != 0 {
            self.release(read);
        }
        let is_swapped =
            brief.marks.contains(Marks::CONSTRAINED) && self.constrain_results(brief, first);
        if self.body.moves.len() > moves {
            self.close_moves();
        }
        let node = self.node();
        self.add_step(brief, node, first, is_swapped);
        self.note_accesses(node, first);
        if self.is_untied(brief) {
            self.wish_for_ties(node, first);
        }
        if read != 0 {
            self.hold(read, 2 * node + 1);
        }
        if let Some(info) = self.input.isa.info(brief.opcode).filter(|_| changed != 0) {
            let is_early = info.results.iter().zip(info.writing).any(|(kind, writing)| {
                kind.implicit().is_some() && matches!(writing, Writing::Early | Writing::Temporary)
            });
            self.body.fixed.push((2 * node + u32::from(!is_early)..2 * node + 2, changed));
            self.body.written |= changed;
            self.body.calls.extend((changed >> MAX_CELLS != 0).then_some(node));
        }
        if defined != 0 {
            self.offer(defined, 2 * node + 1);
        }
    }

    fn is_untied(&self, brief: &Brief) -> bool {
        self.input.isa.traits(brief.opcode).is_untied
            && !brief.marks.contains(Marks::KEEPS_IMPLICIT)
    }

    /// An instruction that can do without its tie is still shorter with it.
    fn wish_for_ties(&mut self, node: u32, first: usize) {
        let [(Access::Write(result), _), ref operands @ ..] = self.body.accesses[first..] else {
            return;
        };
        for &(access, _) in operands {
            if let Access::Read(operand) = access {
                self.body.uses.push(Use {
                    other: Some(End::Value(operand)),
                    ..Use::new(result, 2 * node + 1, UseKind::Wish, self.frequency * WISHED)
                });
            }
        }
    }

    /// Turns ties into moves at the next node, and says whether two operands have changed places.
    #[inline]
    fn constrain_results(&mut self, brief: &Brief, first: usize) -> bool {
        let (facts, mut is_swapped) = (self.input.isa.facts(brief.opcode), false);
        let operands = self.input.function.instruction_at(brief.id as usize).operands();
        let access_of = |position: u16| {
            first + operands[..position as usize].iter().filter(|own| is_virtual(own)).count()
        };
        for (result, &writing) in (first..).zip(&facts.writing) {
            let Some(&(Access::Write(value), _)) = self.body.accesses.get(result) else { break };
            self.body.accesses[result].0 = match writing {
                Writing::Early | Writing::Temporary => Access::Early(value),
                Writing::Tied(_) if self.is_untied(brief) => continue,
                Writing::Tied(position)
                    if let Operand::Physical(register, _) = operands[position as usize] =>
                {
                    self.add_move(self.next_node(), End::Value(value), End::Physical(register));
                    Access::Modify(value)
                }
                Writing::Tied(position) if is_virtual(&operands[position as usize]) => {
                    let tied = access_of(position);
                    if let Some((_, other)) =
                        facts.traits.commutes.filter(|both| is_virtual(&operands[both.1 as usize]))
                    {
                        let other = access_of(other.into());
                        let [a, b] = [tied, other].map(|at| self.body.accesses[at].0);
                        is_swapped = self.merit(value, b) > self.merit(value, a);
                        if is_swapped {
                            (self.body.accesses[tied].0, self.body.accesses[other].0) = (b, a);
                        }
                    }
                    self.tie(value, first, tied)
                }
                _ if self.input.schedule.read_counts[value as usize] == 0
                    && let Some(sink) = self.sink(brief, value) =>
                {
                    Access::Physical(sink)
                }
                _ => continue,
            };
        }
        is_swapped
    }

    /// The register that throws a result away, where an instruction is there for another one.
    fn sink(&self, brief: &Brief, value: u32) -> Option<Register> {
        let (isa, class) = (self.input.isa, self.values.all[value as usize].class);
        isa.info(brief.opcode)
            .filter(|info| info.results.len() > 1 && !info.has_effect && !info.loads)?;
        isa.native?
            .settings
            .sinks
            .iter()
            .copied()
            .find(|&sink| isa.registers.at(class, isa.registers.site(sink)) == Some(sink))
    }

    /// How good it is for a result to take the register of an operand.
    fn merit(&self, result: u32, operand: Access) -> u8 {
        let (Access::Read(value), Input { flow, schedule, .. }, values) =
            (operand, self.input, &*self.values)
        else {
            return 0;
        };
        let in_loop = |block: u32| flow.blocks[block as usize].in_loop;
        let dies = values.reads[value as usize] == 0
            && schedule
                .homes
                .get(value as usize)
                .is_none_or(|&home| in_loop(home) == in_loop(self.block));
        let is_free = matches!(values.all[value as usize].origin, Origin::Remade(_));
        u8::from(dies || is_free) + u8::from(dies && values.feeds[result as usize] == value)
    }

    /// Gives the access of the result.
    fn tie(&mut self, value: u32, first: usize, tied: usize) -> Access {
        let (input, all) = (
            std::mem::replace(&mut self.body.accesses[tied].0, Access::Again(value)),
            &self.values.all,
        );
        let from = match input {
            Access::Read(source) => {
                let bits =
                    |value: u32| self.input.isa.registers.class(all[value as usize].class).bits;
                // Else the source would outlive the move, and so need a register of its own.
                if all[value as usize].allowed & !all[source as usize].allowed == 0
                    && bits(value) >= bits(source)
                {
                    self.body.accesses[first..]
                        .iter_mut()
                        .filter(|own| own.0 == input)
                        .for_each(|own| own.0 = Access::Again(value));
                }
                End::Value(source)
            }
            Access::Physical(register) => End::Physical(register),
            _ => return Access::Early(value),
        };
        self.add_move(self.next_node(), End::Value(value), from);
        Access::Modify(value)
    }

    #[inline]
    pub(super) fn terminators(&mut self, all: &[Brief]) -> Result<()> {
        let (first, steps, [mut read, mut changed]) =
            (self.body.accesses.len(), self.body.steps.len(), [0; 2]);
        for brief in all {
            if brief.results > 0 {
                return Err(unsupported("a branch that has a result"));
            }
            let (own, cells) = (self.add_accesses(brief), self.physical(brief));
            self.add_step(brief, 0, own, false);
            // What a call leaves behind it matters only if the function goes on.
            (read, changed) = (
                read | cells[0],
                changed | if brief.kind == InstructionKind::TailCall { 0 } else { cells[2] },
            );
        }
        if read != 0 && self.release(read) {
            self.close_moves();
        }
        self.waiting.clear();
        let node = self.node();
        self.body.steps[steps..].iter_mut().for_each(|own| own.0 = node);
        self.note_accesses(node, first);
        if read != 0 {
            self.hold(read, 2 * node + 1);
        }
        if changed != 0 {
            self.body.fixed.push((2 * node + 1..2 * node + 2, changed));
            self.body.written |= changed;
        }
        Ok(())
    }
}
