//! Writes the machine code of an allocated function.

mod assembler;
mod followed;
mod instructions;
mod pairs;
mod prologue;
mod release;
mod repeats;
mod tables;

use crate::allocate::{Allocation, Input, Step};
use crate::brief::Marks;
use crate::code::{Code, Line};
use crate::frame::{Frame, Plan};
use crate::layout::{Layout, Stop};
use crate::options::{FunctionOptions, Pass};
use crate::support::{NONE, Result, unsupported};
pub use assembler::Assembler;
use assembler::Position;
use gimli::write::CallFrameInstruction;
use isel_core::__private::{FrameStep, InstructionKind};
use isel_core::encode::{Destination, Part};
use isel_core::machine::{Instruction, Operand, Role};
use isel_core::{Register, Symbol};

/// A block that only dispatches is repeated in place of a jump to it, if it has no more steps.
const MAX_REPEATED: usize = 6;

/// All that is decided about a function.
#[derive(Clone, Copy)]
pub struct Decisions<'a> {
    pub input: Input<'a>,
    pub options: &'a FunctionOptions,
    pub plan: &'a Plan,
    pub allocation: &'a Allocation,
    pub frame: &'a Frame,
    pub layout: &'a Layout,
}

impl Decisions<'_> {
    fn unwinds(self) -> bool {
        self.options.unwinds || self.options.is_traced || self.input.function.exceptions().is_some()
    }
}

struct Emitter<'a> {
    input: Input<'a>,
    options: &'a FunctionOptions,
    plan: &'a Plan,
    allocation: &'a Allocation,
    frame: &'a Frame,
    layout: &'a Layout,
    releases: &'a release::Releases,
    assembler: &'a mut Assembler,
    /// For each successor of the present block, the stop that its edge leads to.
    stops: Vec<u32>,
    /// For each step of the present block.
    are_flags_dead: Vec<bool>,
    /// The operands of the instruction at hand.
    parts: Vec<Part>,
    unwinds: bool,
    /// What the unwinder has been told last.
    is_framed: bool,
    last_access: Option<pairs::Written>,
    is_in_call: bool,
    lacks_scratch: bool,
    unwind: Vec<(Position, CallFrameInstruction)>,
    lines: Vec<(Position, Line)>,
    /// The edge on which the present block's last call unwinds.
    unwind_edge: u32,
    sites: Vec<tables::Site>,
    tracer: tables::Tracer,
}

/// The stops that are reached by their addresses.
#[derive(Default)]
struct Entrances {
    tables: Vec<Vec<u32>>,
    /// By the blocks that they stand for.
    labels: Vec<(u32, u32)>,
    pads: Vec<Option<FrameStep>>,
}

/// Gives nothing if the plan must reserve a scratch register, and does not.
pub fn emit(decisions: Decisions, assembler: &mut Assembler) -> Result<Option<Code>> {
    let Decisions { input, options, plan, allocation, frame, layout } = decisions;
    let (function, settings) = (input.function, &input.isa.native()?.settings);
    let (releases, stops) =
        (&release::find(input, allocation), vec![NONE; input.flow.blocks.len()]);
    let (are_flags_dead, unwind, lines) = Default::default();
    assembler.restart(layout.stops.len());
    let mut emitter = Emitter {
        input,
        options,
        plan,
        allocation,
        frame,
        layout,
        releases,
        assembler,
        stops,
        are_flags_dead,
        parts: Vec::with_capacity(16),
        unwinds: decisions.unwinds(),
        is_framed: false,
        last_access: None,
        is_in_call: false,
        lacks_scratch: false,
        unwind,
        lines,
        unwind_edge: NONE,
        sites: Vec::new(),
        tracer: tables::Tracer::new(decisions),
    };
    let entrances = emitter.entrances();
    let loop_align = if options.is_small || input.isa.steps(FrameStep::Fill).next().is_none() {
        1
    } else {
        settings.loop_align
    };
    let mut align = settings.function_align;
    if options.has_landing_pad {
        emitter.plain_step(FrameStep::CallPad)?;
    }
    for (index, &stop) in layout.order.iter().enumerate() {
        if layout.stops[stop as usize].is_aligned && loop_align > 1 {
            align = align.max(loop_align);
            emitter.list(Line::Instruction {
                name: FrameStep::Fill.name(),
                parts: Vec::new(),
                origin: "layout",
            });
            emitter.assembler.align(loop_align);
        }
        emitter.assembler.bind(stop);
        emitter.last_access = None;
        emitter.list(Line::Label(stop));
        if layout.stops[stop as usize].is_framed != emitter.is_framed {
            emitter.assume_frame(!emitter.is_framed);
        }
        emitter.trace_entry(true);
        if let Some(&Some(pad)) = entrances.pads.get(stop as usize) {
            emitter.plain_step(pad)?;
        }
        emitter.stop(
            &layout.stops[stop as usize],
            layout.order.get(index + 1).copied().unwrap_or(NONE),
        )?;
    }
    if emitter.lacks_scratch {
        return Ok(None);
    }
    let (bytes, references) = emitter.assembler.finish()?;
    let (handlers, trace) = (emitter.handlers(), emitter.trace());
    let Emitter { unwind, lines, .. } = emitter;
    let mut labels: Vec<_> = entrances
        .labels
        .iter()
        .map(|&(block, stop)| (input.flow.source(function, block).id(), assembler.label(stop)))
        .collect();
    labels.sort_unstable();
    Ok(Some(Code {
        subtarget: input.isa.subtarget,
        bytes,
        align,
        references,
        constants: function.constants().to_vec(),
        library_functions: function.library_functions().to_vec(),
        tables: entrances
            .tables
            .into_iter()
            .map(|stops| stops.into_iter().map(|stop| assembler.label(stop)).collect())
            .collect(),
        labels,
        handlers,
        trace,
        unwind: decisions.unwinds().then(|| {
            unwind.into_iter().map(|(position, rule)| (assembler.offset(position), rule)).collect()
        }),
        lines: lines
            .into_iter()
            .map(|(position, line)| (assembler.offset(position), line))
            .collect(),
        frame_bytes: frame.depth - frame.entry_depth,
    }))
}

impl<'a> Emitter<'a> {
    #[inline]
    fn list(&mut self, line: Line) {
        if self.options.listing {
            self.lines.push((self.assembler.position(), line));
        }
    }

    #[inline]
    fn enter(&mut self, block: u32) {
        for edge in self.input.flow.blocks[block as usize].edges.clone() {
            let own = &self.input.flow.edges[edge as usize];
            self.stops[own.to as usize] = self.layout.targets[edge as usize];
            self.unwind_edge = if own.unwinds { edge } else { self.unwind_edge };
        }
    }

    fn entrances(&mut self) -> Entrances {
        let Input { function, flow, .. } = self.input;
        let blocks =
            || (0..flow.blocks.len() as u32).map(|block| (block, flow.source(function, block)));
        let mut found = Entrances {
            labels: blocks()
                .filter(|own| own.1.is_address_taken())
                .map(|own| (own.0, own.0))
                .collect(),
            ..Entrances::default()
        };
        if found.labels.is_empty()
            && function.jump_tables().is_empty()
            && function.exceptions().is_none()
        {
            return found;
        }
        (found.tables, found.pads) =
            (vec![Vec::new(); function.jump_tables().len()], vec![None; self.layout.stops.len()]);
        for (block, source) in blocks().filter(|own| {
            own.1
                .instructions()
                .next_back()
                .is_some_and(|last| last.kind() == InstructionKind::IndirectJump)
        }) {
            self.enter(block);
            let Some(table) =
                source.instructions().flat_map(Instruction::operands).find_map(|own| {
                    if let Operand::Symbol { symbol: Symbol::JumpTable(table), .. } = *own {
                        Some(table as usize)
                    } else {
                        None
                    }
                })
            else {
                // The address of a block is that of the moves that lead to it from here.
                for edge in flow.outgoing(block) {
                    if let Ok(index) = found.labels.binary_search_by_key(&edge.to, |own| own.0) {
                        found.labels[index].1 = self.stops[edge.to as usize];
                    }
                }
                continue;
            };
            found.tables[table] = function.jump_tables()[table]
                .iter()
                .map(|&to| self.stops[flow.place(to) as usize])
                .collect();
        }
        found
            .tables
            .iter()
            .flatten()
            .for_each(|&stop| found.pads[stop as usize] = Some(FrameStep::TablePad));
        found.labels.iter().for_each(|own| found.pads[own.1 as usize] = Some(FrameStep::JumpPad));
        for (_, &stop) in flow.edges.iter().zip(&self.layout.targets).filter(|own| own.0.unwinds) {
            found.pads[stop as usize] = Some(FrameStep::JumpPad);
        }
        found
    }

    fn edge(&mut self, edge: u32) -> Result<()> {
        self.assembler.out.flags_are_dead = true;
        let steps = if edge == NONE { &[] } else { self.allocation.of_edge(edge) };
        steps.iter().try_for_each(|&step| self.step(step))
    }

    fn find_dead_flags(&mut self, steps: &[Step]) {
        let mut are_dead = true;
        self.are_flags_dead.clear();
        self.are_flags_dead.extend(steps.iter().rev().map(|step| {
            let marks =
                if let Step::Instruction { marks, .. } = *step { marks } else { Marks::empty() };
            let before = !marks.contains(Marks::READS_FLAGS)
                & (are_dead | marks.intersects(Marks::WRITES_FLAGS));
            std::mem::replace(&mut are_dead, before)
        }));
    }

    fn stop(&mut self, stop: &Stop, next: u32) -> Result<()> {
        if stop.block == self.input.limits.framed {
            self.prologue()?;
            self.trace_entry(stop.block == 0);
        }
        self.edge(stop.entering)?;
        if stop.block == NONE {
            if stop.leaving == NONE {
                self.epilogue(true, |_| Ok(()))?
            } else {
                self.edge(stop.leaving)?
            }
            return self.jump(stop.onward, next);
        }
        let is_repeated = self.options.runs(Pass::Compares)
            && repeats::starts_with_known_flags(self.input, self.allocation, stop.block);
        let steps = &self.allocation.of_block(stop.block)[usize::from(is_repeated)..];
        let (middle, terminators) =
            steps.split_at(steps.len() - self.input.schedule.terminators(stop.block).len());
        self.enter(stop.block);
        self.find_dead_flags(steps);
        self.follow_from(stop.block);
        for &step in middle {
            self.assembler.out.flags_are_dead = self.are_flags_dead.pop().unwrap_or_default();
            if self.options.is_traced { self.traced_step(step)? } else { self.step(step)? }
        }
        if self.is_in_call {
            return Err(unsupported("the stack area of a call spans blocks"));
        }
        // Moves and epilogues are not followed.
        if stop.leaving != NONE || self.input.flow.outgoing(stop.block).is_empty() {
            self.follow_from(NONE);
        }
        self.edge(stop.leaving)?;
        // A debugger can stop at a line that only jumps.
        let stays = self.options.keeps_order && steps.len() == 1;
        self.terminators(stop.block, terminators, if stays { NONE } else { next })?;
        if let Some(&first) = terminators.first().filter(|_| self.options.is_traced) {
            self.trace_step(first);
            self.follow_from(NONE);
        }
        Ok(())
    }

    fn terminators(&mut self, block: u32, mut steps: &[Step], next: u32) -> Result<()> {
        let Input { function, isa, .. } = self.input;
        while let Some(&Step::Instruction { id, registers, marks, .. }) = steps.split_off_first() {
            let (instruction, registers) = (
                function.instruction_at(id as usize),
                &self.allocation.registers[registers as usize..],
            );
            let mut index = instruction.opcode().instruction().unwrap_or_default() as u16;
            match isa.facts(instruction.opcode()).kind {
                InstructionKind::Jump if index as u32 == isa.jump => {
                    self.jump(self.stop_of(instruction), next)?
                }
                InstructionKind::Branch | InstructionKind::Jump => {
                    self.gather(instruction, registers, Part::ABSENT);
                    let (taken, mut otherwise) = (self.stop_of(instruction), NONE);
                    if let [Step::Instruction { id, .. }] = *steps
                        && let jump = function.instruction_at(id as usize)
                        && jump.opcode().instruction() == Some(isa.jump as usize)
                    {
                        otherwise = self.stop_of(jump);
                        if otherwise != next
                            && (taken == next
                                || self.probability(block, otherwise)
                                    > self.probability(block, taken))
                            && let Some(inverse) = isa.invert(index, &mut self.parts)
                        {
                            let label = self.parts.iter_mut().filter(|own| {
                                matches!(own.address(), Some((Destination::Block(_), _)))
                            });
                            label.for_each(|own| *own = Part::of_block(otherwise));
                            (index, otherwise) = (inverse, taken);
                        }
                    }
                    self.branch(index, || instruction.rule().unwrap_or_default())?;
                    if otherwise != NONE {
                        return self.jump(otherwise, next);
                    }
                }
                InstructionKind::Return | InstructionKind::TailCall => {
                    self.leave(instruction, registers, next)?
                }
                _ => self.instruction(instruction, registers, false, marks)?,
            }
        }
        Ok(())
    }

    #[inline]
    fn stop_of(&self, branch: Instruction) -> u32 {
        let block = branch
            .operands()
            .iter()
            .find_map(|own| if let Operand::Block(block) = *own { Some(block) } else { None });
        block.map_or(NONE, |block| self.stops[self.input.flow.place(block) as usize])
    }

    fn probability(&self, block: u32, stop: u32) -> f32 {
        self.input
            .flow
            .outgoing(block)
            .iter()
            .filter(|edge| self.stops[edge.to as usize] == stop)
            .map(|edge| edge.probability)
            .sum()
    }

    #[inline]
    fn branch(&mut self, index: u16, origin: impl FnOnce() -> &'static str) -> Result<()> {
        if self.options.listing {
            self.list(Line::Instruction {
                name: self.input.isa.name(index),
                parts: self.parts.clone(),
                origin: origin(),
            });
        }
        self.assembler.branch(index, &self.parts)
    }

    #[inline]
    fn jump(&mut self, to: u32, next: u32) -> Result<()> {
        if to == next { Ok(()) } else { self.go_to(to, next) }
    }

    fn go_to(&mut self, to: u32, next: u32) -> Result<()> {
        match self.input.isa.jump {
            _ if let Some(exit) = self.bare_return(to) => self.leave(exit, &[], next),
            _ if self.only_dispatches(to) => self.stop(&self.layout.stops[to as usize], next),
            NONE => Err(unsupported("the target has no instruction that only jumps")),
            jump => {
                self.parts.clear();
                self.parts.push(Part::of_block(to));
                self.branch(jump as u16, || "layout")
            }
        }
    }

    /// Whether a stop is an interpreter's computed jump, which each of its handlers had better have for itself.
    fn only_dispatches(&self, stop: u32) -> bool {
        let Stop { block, entering, .. } = self.layout.stops[stop as usize];
        block != NONE
            && entering == NONE
            && block != self.input.limits.framed
            && self.allocation.of_block(block).len() <= MAX_REPEATED
            && self.input.schedule.is_computed_jump(block)
            && !self.options.is_small
            && self.options.runs(Pass::Dispatch)
    }

    /// The return that is all of a stop, where it needs no epilogue.
    fn bare_return(&self, stop: u32) -> Option<Instruction<'a>> {
        self.options.runs(Pass::Returns).then_some(())?;
        let stop = Some(&self.layout.stops[stop as usize]).filter(|own| {
            own.block != NONE
                && own.entering == NONE
                && (self.frame.depth == self.frame.entry_depth || !self.input.is_framed(own.block))
        })?;
        let &[Step::Instruction { id, .. }] = self.allocation.of_block(stop.block) else {
            return None;
        };
        let only = self.input.function.instruction_at(id as usize);
        (only.kind() == InstructionKind::Return
            && only
                .operands()
                .iter()
                .all(|own| !matches!(own, Operand::Use(_) | Operand::Part(..))))
        .then_some(only)
    }

    fn leave(&mut self, instruction: Instruction, assigned: &[Register], next: u32) -> Result<()> {
        if !self.is_framed {
            self.release(instruction)?;
            return self.instruction(instruction, assigned, false, Marks::empty());
        }
        let (registers, mut virtuals) = (&self.input.isa.registers, assigned.iter());
        let restored =
            self.frame.saves.all().fold(0, |cells, saved| cells | registers.cells_of(saved.0));
        let is_restored = |operand: &Operand| match *operand {
            Operand::Use(_) | Operand::Part(..) => {
                virtuals.next().is_some_and(|&own| registers.cells_of(own) & restored != 0)
            }
            Operand::Physical(own, Role::Use | Role::ImplicitUse) => {
                registers.cells_of(own) & restored != 0
            }
            Operand::Slot(_) => true,
            _ => false,
        };
        if instruction.kind() == InstructionKind::TailCall
            && instruction.operands().iter().any(is_restored)
        {
            return Err(unsupported(
                "a tail call needs what the epilogue gives back to the caller",
            ));
        }
        self.release(instruction)?;
        let is_last = self.layout.stops.get(next as usize).is_none_or(|own| !own.is_framed);
        self.epilogue(is_last, |this| this.instruction(instruction, assigned, false, Marks::SLOT))
    }
}
