//! From a cleaned function to regalloc2's view of it. `None` says that it has what regalloc2 lacks.

use super::files::Files;
use super::{Action, BlockData, Instruction, Place, Source, Translation};
use isel_codegen::__private::{Brief, Input, Marks};
use isel_core::__private::{InstructionKind, Writing};
use isel_core::machine::{Operand as Given, Role};
use isel_core::{Class, Opcode, Register};
use regalloc2::{Block, Operand, OperandConstraint, OperandKind, OperandPos, PReg, VReg};

/// A block is cold if it runs less often for each call.
const COLD: f32 = 1.0 / 512.0;

#[derive(Clone, Copy)]
enum Value {
    Virtual(VReg),
    /// A register that never changes.
    Constant(Register),
    Undefined,
}

struct Translator<'a> {
    own: Translation<'a>,
    /// By name.
    values: Vec<Value>,
    /// Copies into physical registers wait for the instruction that reads them.
    waiting: Vec<(PReg, VReg)>,
    /// The instruction that last wrote physical registers, and the values that were taken from those.
    writer: usize,
    taken: Vec<(PReg, VReg)>,
}

impl<'a> Translation<'a> {
    pub fn of(input: Input<'a>) -> Option<Translation<'a>> {
        let Input { flow, schedule, limits, .. } = input;
        (!limits.returns_twice).then_some(())?;
        let (blocks, instructions, operands, starts, clobbers) = Default::default();
        let own = Translation {
            input,
            files: Files::of(input)?,
            blocks,
            instructions,
            operands,
            starts,
            clobbers,
            registers: 0,
            written: 0,
        };
        let mut translator = Translator {
            own,
            values: vec![Value::Undefined; schedule.names.len()],
            waiting: Vec::new(),
            writer: 0,
            taken: Vec::new(),
        };
        translator.own.instructions.push(Instruction::default());
        (0..flow.blocks.len() as u32).try_for_each(|block| translator.block(block))?;
        let mut own = translator.own;
        own.connect();
        for instruction in &own.instructions {
            own.starts.push(own.operands.len() as u32);
            own.operands.extend(&instruction.operands);
            own.clobbers.push(instruction.clobbers);
        }
        own.starts.push(own.operands.len() as u32);
        Some(own)
    }

    fn connect(&mut self) {
        let flow = self.input.flow;
        let (mut of_block, mut of_edge) =
            (vec![0; flow.blocks.len()], vec![None; flow.edges.len()]);
        for (index, block) in self.blocks.iter().enumerate() {
            match block.place {
                Place::Block(own) => of_block[own as usize] = index,
                Place::Edge(own) => of_edge[own as usize] = Some(index),
            }
        }
        for (edge, between) in flow.edges.iter().zip(of_edge) {
            let path = Vec::from_iter(
                [Some(of_block[edge.from as usize]), between, Some(of_block[edge.to as usize])]
                    .into_iter()
                    .flatten(),
            );
            for &[from, to] in path.array_windows() {
                self.blocks[from].successors.push(Block::new(to));
                self.blocks[to].predecessors.push(Block::new(from));
            }
        }
    }
}

impl Translator<'_> {
    fn block(&mut self, block: u32) -> Option<()> {
        let Input { flow, schedule, .. } = self.own.input;
        let parameters = schedule
            .phis(block)
            .iter()
            .map(|phi| self.define(schedule.result(phi)))
            .collect::<Option<_>>()?;
        for brief in schedule.middle(block) {
            if brief.marks.contains(Marks::GENERIC) {
                self.generic(brief)?;
            } else if brief.kind != InstructionKind::CallFrame
                || !self.own.input.limits.has_fixed_frame
            {
                let mut own = Instruction::default();
                self.add(brief, &mut own)?;
                if brief.marks.contains(Marks::TAKES_CELLS) {
                    self.writer = self.own.instructions.len();
                    self.taken.clear();
                }
                self.own.instructions.push(own);
            }
        }
        let (edges, mut last) = (flow.blocks[block as usize].edges.clone(), Instruction::default());
        schedule.terminators(block).iter().try_for_each(|brief| self.add(brief, &mut last))?;
        self.waiting.clear();
        (last.is_branch, last.is_return) = (!edges.is_empty(), edges.is_empty());
        let is_plain = edges.len() == 1 && last.operands.is_empty();
        let arguments = if is_plain { self.arguments(edges.start)? } else { Vec::new() };
        self.close(Place::Block(block), last, [parameters, arguments], flow.frequency(block));
        for edge in edges.filter(|_| !is_plain) {
            let to = flow.edges[edge as usize].to;
            if flow.incoming.of(to).len() > 1 || !schedule.phis(to).is_empty() {
                let arguments = self.arguments(edge)?;
                self.close(
                    Place::Edge(edge),
                    Instruction { is_branch: true, ..Instruction::default() },
                    [Vec::new(), arguments],
                    flow.edge_frequency(edge),
                );
            }
        }
        Some(())
    }

    fn close(
        &mut self,
        place: Place,
        last: Instruction,
        [parameters, arguments]: [Vec<VReg>; 2],
        frequency: f32,
    ) {
        self.own.instructions.push(last);
        let instructions = self.own.blocks.last().map_or(0, |own| own.instructions.end)
            ..self.own.instructions.len();
        let (successors, predecessors) = Default::default();
        self.own.blocks.push(BlockData {
            place,
            instructions,
            successors,
            predecessors,
            parameters,
            arguments,
            is_cold: frequency < COLD,
        });
    }

    fn arguments(&mut self, edge: u32) -> Option<Vec<VReg>> {
        let Input { function, flow, schedule, .. } = self.own.input;
        let edge = flow.edges[edge as usize];
        let from = Given::Block(flow.source(function, edge.from).id());
        let input = |phi: &Brief| {
            let position = function
                .instruction_at(phi.id as usize)
                .operands()
                .iter()
                .position(|&own| own == from)?;
            self.in_register(
                self.values[schedule.reads(phi)[position / 2 - 1] as usize],
                schedule.classes[schedule.result(phi) as usize],
            )
        };
        schedule.phis(edge.to).iter().map(input).collect()
    }

    fn fresh(&mut self, class: Class) -> Option<VReg> {
        self.own.registers += 1;
        Some(VReg::new(self.own.registers - 1, self.own.files.kind(class)?))
    }

    fn define(&mut self, name: u32) -> Option<VReg> {
        let own = self.fresh(self.own.input.schedule.classes[name as usize])?;
        self.values[name as usize] = Value::Virtual(own);
        Some(own)
    }

    /// A value in a register of a class's file, through a move if it is anywhere else.
    fn in_register(&mut self, value: Value, class: Class) -> Option<VReg> {
        let (kind, registers) = (self.own.files.kind(class)?, &self.own.input.isa.registers);
        if let Value::Virtual(own) = value
            && own.class() == kind
        {
            return Some(own);
        }
        let (copy, mut own, bits) =
            (self.fresh(class)?, Instruction::default(), registers.class(class).bits);
        own.operands.push(Operand::reg_def(copy));
        let source = match value {
            Value::Virtual(other) => {
                own.operands.push(Operand::reg_use(other));
                let is_alike = |&own: &Class| {
                    registers.class(own).bits == bits
                        && self.own.files.kind(own) == Some(other.class())
                };
                Some(Source::Operand(1, registers.target.classes().find(is_alike)?))
            }
            Value::Constant(register) => Some(Source::Register(
                registers.of_width(bits, registers.site(register)).unwrap_or(register),
            )),
            Value::Undefined => None,
        };
        own.sources
            .extend(source.into_iter().flat_map(|source| [Source::Operand(0, class), source]));
        own.actions.extend(source.map(|_| Action::Move { bits: bits as u16, is_partial: false }));
        self.own.instructions.push(own);
        Some(copy)
    }

    fn value(&self, operand: Given) -> Option<Value> {
        let Input { isa, schedule, limits, .. } = self.own.input;
        match operand {
            Given::Use(register) | Given::Part(register, _) => {
                Some(self.values[schedule.name(register) as usize])
            }
            Given::Physical(register, _) => (isa.registers.is_constant(register)
                || (limits.has_fixed_frame && Some(register) == isa.tables.stack_pointer))
                .then_some(Value::Constant(register)),
            _ => None,
        }
    }

    fn generic(&mut self, brief: &Brief) -> Option<()> {
        let Input { function, isa, schedule, .. } = self.own.input;
        let (operands, registers) =
            (function.instruction_at(brief.id as usize).operands(), &isa.registers);
        if let [Given::Physical(register, _), from] = *operands {
            let number = self.own.files.number(registers.site(register))?;
            let class = if let Given::Use(own) = from {
                schedule.class(own)
            } else {
                self.own.files.widest[number.class() as usize]
            };
            let value = self
                .in_register(self.value(from)?, class)
                .filter(|own| own.class() == number.class())?;
            self.waiting.retain(|own| own.0 != number);
            self.waiting.push((number, value));
            self.own.written |= registers.cells_of(register);
            return Some(());
        }
        let Some(&result) = schedule.results(brief).first() else { return Some(()) };
        let class = schedule.classes[result as usize];
        let value = match (brief.opcode, &operands[1..]) {
            (Opcode::IMPLICIT_DEF, _) => Value::Undefined,
            (Opcode::BARRIER, &[_, from, ..]) | (Opcode::SUBREG_TO_REG, &[_, from, _])
                if brief.results == 1 =>
            {
                self.value(from)?
            }
            (Opcode::INSERT_SUBREG, &[whole, part, _])
                if matches!(self.value(whole)?, Value::Undefined) =>
            {
                self.value(part)?
            }
            (_, &[from @ Given::Physical(register, _)]) if self.value(from).is_none() => {
                Value::Virtual(self.take(register, class)?)
            }
            (_, &[from]) => self.value(from)?,
            _ => return None,
        };
        let must_stay = brief.opcode == Opcode::FREEZE || matches!(value, Value::Virtual(_));
        self.values[result as usize] =
            if must_stay { Value::Virtual(self.in_register(value, class)?) } else { value };
        Some(())
    }

    /// The value that the last writer of physical registers has left in one.
    fn take(&mut self, register: Register, class: Class) -> Option<VReg> {
        let number = self.own.files.number(self.own.input.isa.registers.site(register))?;
        if let Some(known) = self.taken.iter().find(|own| own.0 == number) {
            return Some(known.1);
        }
        let value = self.fresh(class).filter(|own| own.class() == number.class())?;
        let writer = &mut self.own.instructions[self.writer];
        writer.clobbers.remove(number);
        writer.operands.push(Operand::reg_fixed_def(value, number));
        self.taken.push((number, value));
        Some(value)
    }

    fn add_physical(&mut self, operands: &[Given], own: &mut Instruction) {
        let (files, registers) = (&self.own.files, &self.own.input.isa.registers);
        for operand in operands {
            match *operand {
                Given::Physical(register, Role::Use | Role::ImplicitUse) => {
                    let waiting = self
                        .waiting
                        .iter()
                        .position(|own| Some(own.0) == files.number(registers.site(register)));
                    own.operands.extend(
                        waiting
                            .map(|at| self.waiting.swap_remove(at))
                            .map(|(number, value)| Operand::reg_fixed_use(value, number)),
                    );
                }
                Given::Physical(register, _) => {
                    own.clobbers.union_from(files.set(registers.cells_of(register)));
                    self.own.written |= registers.cells_of(register) & !registers.reserved;
                }
                Given::Preserved(convention) => {
                    own.clobbers.union_from(files.clobbered(convention))
                }
                _ => {}
            }
        }
    }

    fn add(&mut self, brief: &Brief, own: &mut Instruction) -> Option<()> {
        let Input { function, isa, schedule, .. } = self.own.input;
        let (operands, facts) =
            (function.instruction_at(brief.id as usize).operands(), isa.facts(brief.opcode));
        self.add_physical(operands, own);
        let is_early = |writing: &Writing| matches!(writing, Writing::Early | Writing::Temporary);
        let has_early_register = facts
            .info?
            .results
            .iter()
            .zip(facts.info?.writing)
            .any(|own| own.0.implicit().is_some() && is_early(own.1));
        (!has_early_register).then_some(())?;
        if brief.kind == InstructionKind::TailCall {
            own.clobbers = regalloc2::PRegSet::empty();
        }
        let is_tied = !facts.traits.is_untied || brief.marks.contains(Marks::KEEPS_IMPLICIT);
        // Results come last, since a tie must know the position of its operand.
        let (first, mut positions) = (own.sources.len(), vec![0; operands.len()]);
        for (position, &operand) in operands.iter().enumerate() {
            let is_reused = is_tied && facts.writing.contains(&Writing::Tied(position as u16));
            let class = match operand {
                Given::Use(register) => schedule.class(register),
                Given::Part(register, subreg) => {
                    function.target().subreg_class(schedule.class(register), subreg)?
                }
                Given::Physical(..) if is_reused => return None,
                _ => continue,
            };
            positions[position] = own.operands.len();
            match self.value(operand)? {
                Value::Constant(register)
                    if !is_reused
                        && let Some(register) =
                            isa.registers.at(class, isa.registers.site(register)) =>
                {
                    own.sources.push(Source::Register(register))
                }
                value => {
                    let value = self.in_register(value, class)?;
                    self.push(own, value, class, OperandKind::Use, OperandPos::Early)?
                }
            }
        }
        for (&name, writing) in schedule.results(brief).iter().zip(&facts.writing) {
            let (class, sinks) = (schedule.classes[name as usize], isa.native?.settings.sinks);
            let is_unread = schedule.read_counts[name as usize] == 0
                && brief.marks.contains(Marks::CONSTRAINED)
                && !facts.loads
                && *writing == Writing::Late;
            if let Some(&sink) = sinks.iter().find(|&&sink| {
                is_unread && isa.registers.at(class, isa.registers.site(sink)) == Some(sink)
            }) {
                own.sources.push(Source::Register(sink));
                continue;
            }
            let value = self.define(name)?;
            match *writing {
                Writing::Tied(position) if is_tied => {
                    self.own.files.restricted(class).is_none().then_some(())?;
                    own.sources.push(Source::Operand(own.operands.len(), class));
                    own.operands.push(Operand::reg_reuse_def(value, positions[position as usize]));
                }
                _ => self.push(
                    own,
                    value,
                    class,
                    OperandKind::Def,
                    if is_early(writing) { OperandPos::Early } else { OperandPos::Late },
                )?,
            }
        }
        own.sources[first..].rotate_right(brief.results as usize);
        own.actions.push(Action::Instruction {
            id: brief.id,
            marks: brief.marks,
            sources: own.sources.len() - first,
        });
        Some(())
    }

    /// regalloc2 has no subclasses, so an operand of one gets a register that is fixed.
    fn push(
        &self,
        own: &mut Instruction,
        value: VReg,
        class: Class,
        kind: OperandKind,
        position: OperandPos,
    ) -> Option<()> {
        let is_free = |&number: &PReg| {
            own.operands
                .iter()
                .all(|other| other.constraint() != OperandConstraint::FixedReg(number))
                && (kind == OperandKind::Use || !own.clobbers.contains(number))
        };
        let constraint = match self.own.files.restricted(class) {
            Some(allowed) => OperandConstraint::FixedReg(allowed.into_iter().find(is_free)?),
            None => OperandConstraint::Reg,
        };
        own.sources.push(Source::Operand(own.operands.len(), class));
        own.operands.push(Operand::new(value, constraint, kind, position));
        Some(())
    }
}
