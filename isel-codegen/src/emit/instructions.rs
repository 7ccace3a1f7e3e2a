//! Encodes the steps of an allocation.

use super::Emitter;
use crate::allocate::{Input, Step};
use crate::brief::{Marks, call_frame_bytes};
use crate::code::Line;
use crate::frame::Address;
use crate::support::{Result, unsupported};
use isel_core::__private::{Filling, FrameStep, InstructionKind, OperandInfo, Template};
use isel_core::Register;
use isel_core::encode::Part;
use isel_core::machine::{Instruction, Operand};

/// A narrower move would wait for what its register held before.
const LEAST_MOVE_BITS: u32 = 32;

impl Emitter<'_> {
    #[inline]
    pub fn step(&mut self, step: Step) -> Result<()> {
        match step {
            Step::Instruction { id, registers, is_swapped, marks } => {
                let instruction = self.input.function.instruction_at(id as usize);
                self.instruction(
                    instruction,
                    &self.allocation.registers[registers as usize..],
                    is_swapped,
                    marks,
                )
            }
            Step::Remake { id, to } => self.instruction(
                self.input.function.instruction_at(id as usize),
                &[to],
                false,
                Marks::SLOT,
            ),
            Step::Move { to, from, bits, is_partial } => {
                self.copy(to, from, bits as u32, is_partial)
            }
            Step::Spill { slot, from, bits } => {
                self.transfer(from, bits as u32, self.frame.slots[slot as usize], false)
            }
            Step::Reload { to, slot, bits } => {
                self.transfer(to, bits as u32, self.frame.slots[slot as usize], true)
            }
        }
    }

    /// Writes an instruction with the present operands, or says why that cannot be done.
    #[inline]
    fn try_put(
        &mut self,
        index: u16,
        origin: impl FnOnce() -> &'static str,
    ) -> Option<&'static str> {
        let start = self.assembler.position();
        let failure = self.assembler.encode(index, &self.parts);
        if self.options.listing && failure.is_none() {
            self.lines.push((
                start,
                Line::Instruction {
                    name: self.input.isa.name(index),
                    parts: self.parts.clone(),
                    origin: origin(),
                },
            ));
        }
        failure
    }

    #[inline]
    pub fn put(&mut self, index: u16, parts: &[Part], origin: &'static str) -> Result<()> {
        self.parts.clear();
        self.parts.extend_from_slice(parts);
        self.try_put(index, || origin)
            .map_or(Ok(()), |reason| Err(self.input.isa.unencodable(index, reason)))
    }

    /// Makes an instruction's explicit operands the present ones. `base` stands for its stack slot.
    #[inline]
    pub fn gather(&mut self, instruction: Instruction, registers: &[Register], base: Part) {
        let (Input { isa, flow, .. }, mut registers) = (self.input, registers.iter());
        self.parts.clear();
        self.parts.extend(
            instruction.operands()[..isa.facts(instruction.opcode()).explicit].iter().map(
                |operand| match *operand {
                    Operand::Def(_) | Operand::Use(_) | Operand::Part(..) => {
                        registers.next().map_or(Part::ABSENT, |&own| isa.part(own))
                    }
                    Operand::Physical(register, _) => isa.part(register),
                    Operand::Immediate(immediate) => Part::number(immediate.value()),
                    Operand::Symbol { symbol, offset, relocation } => {
                        Part::of_symbol(symbol, offset, relocation)
                    }
                    Operand::Slot(_) => base,
                    Operand::Block(block) => Part::of_block(self.stops[flow.place(block) as usize]),
                    _ => Part::ABSENT,
                },
            ),
        );
    }

    /// Adds to the immediate that is added to an instruction's stack slot, if that has room.
    fn displace(&mut self, instruction: Instruction, offset: i64) -> Option<()> {
        let position = self.input.isa.traits(instruction.opcode()).displacement? as usize;
        let Operand::Immediate(immediate) = instruction.operands()[position] else { return None };
        let sum = immediate.value().wrapping_add(offset);
        self.input
            .isa
            .tables
            .fields
            .get(immediate.field())?
            .holds(sum)
            .then(|| self.parts[position] = Part::number(sum))
    }

    fn slot_of(&self, instruction: Instruction, index: u16) -> Result<Option<Address>> {
        let mut slots = instruction.operands().iter().filter_map(|own| {
            if let Operand::Slot(slot) = own {
                Some(self.frame.objects[slot.index()])
            } else {
                None
            }
        });
        let first = slots.next();
        slots
            .next()
            .map_or(Ok(first), |_| Err(self.input.isa.unencodable(index, "it has two stack slots")))
    }

    pub fn instruction(
        &mut self,
        instruction: Instruction,
        registers: &[Register],
        is_swapped: bool,
        marks: Marks,
    ) -> Result<()> {
        let (isa, facts) = (self.input.isa, self.input.isa.facts(instruction.opcode()));
        let index = instruction.opcode().instruction().unwrap_or_default() as u16;
        match facts.kind {
            InstructionKind::CallFrame => return self.call_frame(instruction),
            InstructionKind::Call if !self.releases.is_empty() => self.release(instruction)?,
            _ => {}
        }
        let before = self.assembler.position();
        let mut address =
            if marks.contains(Marks::SLOT) { self.slot_of(instruction, index)? } else { None };
        loop {
            self.gather(
                instruction,
                registers,
                address.map_or(Part::ABSENT, |own| isa.part(own.base)),
            );
            if let Some((position, bits)) = facts.traits.flip.filter(|_| is_swapped) {
                self.parts[position as usize] =
                    Part::number(self.parts[position as usize].value() ^ bits as i64);
            }
            let (far, start) = (address.filter(|own| own.offset != 0), self.assembler.position());
            let fits = far.is_none_or(|own| self.displace(instruction, own.offset).is_some());
            let failure = if fits {
                self.try_put(index, || instruction.rule().unwrap_or_default())
            } else {
                Some("")
            };
            match (failure, far) {
                (None, _) => {
                    break isa
                        .pairable(instruction)
                        .into_iter()
                        .for_each(|plain| self.pair(plain, start));
                }
                (_, Some(far)) => address = Some(self.in_scratch(far)?),
                (Some(reason), _) => {
                    return Err(isel_core::Error::at(
                        isel_core::ErrorKind::Unsupported,
                        instruction.location(),
                        isa.unencodable(index, reason).to_string(),
                    ));
                }
            }
        }
        if facts.kind == InstructionKind::Call {
            if marks.contains(Marks::MAY_BE_SKIPPED) {
                self.note_call_site(before);
            }
            if self.options.returns_twice {
                self.plain_step(FrameStep::JumpPad)?;
            }
        }
        Ok(())
    }

    pub fn release(&mut self, instruction: Instruction) -> Result<()> {
        let id = instruction.id().index() as u32;
        let own = self.releases[self.releases.partition_point(|own| own.0 < id)..]
            .iter()
            .take_while(|own| own.0 == id);
        own.into_iter().try_for_each(|&(_, step, register)| {
            self.put(step.index, &[self.input.isa.part(register)], "frame")
        })
    }

    /// Only a frame of dynamic size keeps these instructions.
    fn call_frame(&mut self, instruction: Instruction) -> Result<()> {
        let (bytes, stack_pointer) = (
            call_frame_bytes(instruction).next_multiple_of(self.plan.align) as i64,
            self.plan.stack_pointer,
        );
        self.is_in_call = !self.is_in_call;
        if self.input.function.exceptions().is_some() {
            // The unwinder takes the arguments off the stack.
            let pushed = if self.is_in_call { bytes as u32 } else { 0 };
            self.tell(gimli::write::CallFrameInstruction::ArgsSize(pushed));
        }
        if bytes != 0 && self.is_in_call && self.plan.realigns {
            self.align_stack()?;
        }
        self.offset(
            stack_pointer,
            Address { base: stack_pointer, offset: if self.is_in_call { -bytes } else { bytes } },
        )
    }

    #[cold]
    fn in_scratch(&mut self, address: Address) -> Result<Address> {
        self.lacks_scratch |= !self.plan.is_scratch_reserved;
        let base = self.scratch()?;
        self.offset(base, address).map(|()| Address { base, offset: 0 })
    }

    #[inline]
    fn fill(&mut self, template: &Template, [to, from]: [Register; 2], address: Address) -> bool {
        let (isa, parts) = (self.input.isa, &mut self.parts);
        parts.clear();
        let info = &isa.tables.instructions[template.instruction as usize];
        for (&filling, kind) in
            template.operands.iter().zip(info.results.iter().chain(info.operands))
        {
            let field = if let OperandInfo::Immediate(field) = *kind {
                isa.tables.fields.get(field as usize)
            } else {
                None
            };
            match filling {
                Filling::To => parts.push(isa.part(to)),
                Filling::From => parts.push(isa.part(from)),
                Filling::Base => parts.push(isa.part(address.base)),
                Filling::Register(register) => parts.push(isa.part(register)),
                Filling::Absent => parts.push(Part::ABSENT),
                Filling::Number(number) => parts.push(Part::number(number)),
                Filling::Offset if field.is_some_and(|field| field.holds(address.offset)) => {
                    parts.push(Part::number(address.offset))
                }
                Filling::Offset => return false,
            }
        }
        true
    }

    fn copy(&mut self, to: Register, from: Register, bits: u32, is_partial: bool) -> Result<()> {
        let isa = self.input.isa;
        let keeps_rest = |own: &Template| {
            isa.registers.class(own.classes[0]).bits == bits
                && isa.tables.instructions[own.instruction as usize].zeroes.is_none()
        };
        let wide = if is_partial { None } else { isa.mover(to, from, bits.max(LEAST_MOVE_BITS)) };
        let Some((template, registers)) = wide
            .or_else(|| isa.mover(to, from, bits).filter(|own| !is_partial || keeps_rest(own.0)))
        else {
            let [to, from] = [to, from].map(|own| isa.registers.target.register_name(own));
            return Err(unsupported(format!("no instruction copies `{from}` to `{to}`")));
        };
        self.fill(template, registers, Address { base: to, offset: 0 });
        self.try_put(template.instruction, || "copy")
            .map_or(Ok(()), |reason| Err(isa.unencodable(template.instruction, reason)))
    }

    /// Stores a register in the frame, or loads it. A tuple may go member by member.
    pub fn transfer(
        &mut self,
        register: Register,
        bits: u32,
        address: Address,
        is_load: bool,
    ) -> Result<()> {
        let (isa, origin) = (self.input.isa, if is_load { "reload" } else { "spill" });
        let Some((template, named)) = isa.transfer(register, bits, is_load) else {
            let mut members = isa
                .registers
                .stretches(register)
                .iter()
                .filter(|member| member.register != register);
            return members.try_for_each(|own| {
                self.transfer(
                    own.register,
                    own.bits,
                    Address { offset: address.offset + own.start as i64 / 8, ..address },
                    is_load,
                )
            });
        };
        let fits = self.fill(template, [named; 2], address);
        let start = self.assembler.position();
        match if fits {
            self.try_put(template.instruction, || origin)
        } else {
            Some("it takes no offset of zero")
        } {
            None => {
                isa.plain_access(template.instruction as usize)
                    .into_iter()
                    .for_each(|plain| self.pair(plain, start));
                Ok(())
            }
            Some(reason) if address.offset == 0 => {
                Err(isa.unencodable(template.instruction, reason))
            }
            Some(_) => self
                .in_scratch(address)
                .and_then(|near| self.transfer(register, bits, near, is_load)),
        }
    }
}
