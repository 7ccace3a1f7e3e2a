//! Checks an allocation by following each value's bits through registers and slots. It trusts only
//! the function and the steps, and knows nothing of how those were found.

mod facts;
mod meaning;
#[cfg(test)]
mod tests;

use super::{Allocation, Input, Step};
use crate::flow::Edge;
use crate::registers::{Cells, MAX_CELLS};
use crate::support::Result;
use facts::{Facts, Piece, Pieces, Place, Summary, slice};
use isel_core::__private::{InstructionKind, OperandInfo, Writing};
use isel_core::machine::{Instruction, Operand, Role};
use isel_core::{Convention, Error, ErrorKind, Opcode, Register};
use meaning::{Meaning, is_generic};
use smallvec::SmallVec;
use std::collections::{BTreeMap, BTreeSet};

type Verdict = Result<(), String>;

/// Writes out the function that the schedule stands for, verifies it, and checks its allocation.
pub fn check(input: Input, allocation: &Allocation) -> Result<()> {
    let ((function, numbers), mut allocation) =
        (input.schedule.apply(input.function, input.flow), allocation.clone());
    function.verify()?;
    for step in &mut allocation.steps {
        if let Step::Instruction { id, .. } | Step::Remake { id, .. } = step {
            *id = numbers[*id as usize];
        }
    }
    follow_all(Input { function: &function, ..input }, &allocation)
}

fn follow_all(input: Input, allocation: &Allocation) -> Result<()> {
    let Input { function, flow, isa, .. } = input;
    let operands =
        function.blocks().flat_map(|block| block.instructions()).flat_map(Instruction::operands);
    let named = operands.fold(0, |cells, own| {
        if let Operand::Physical(register, _) = *own {
            cells | isa.registers.cells_of(register)
        } else {
            cells
        }
    });
    let checker = Checker {
        input,
        allocation,
        meaning: Meaning::of(input),
        phi_slots: allocation.phi_slots.iter().copied().collect(),
        forbidden: isa.registers.reserved | (input.limits.reserved & !named),
    };
    let fault = |block: u32, problem: String| {
        Error::new(
            ErrorKind::Malformed,
            format!(
                "the allocation of block {} is wrong: {problem}",
                flow.source(function, block).id().index()
            ),
        )
    };
    let (mut states, mut start) = (vec![None; flow.blocks.len()], Facts::default());
    let reserved = function
        .target()
        .registers()
        .filter(|&own| isa.registers.cells_of(own) & isa.registers.reserved != 0);
    for register in reserved.chain(function.live_ins().iter().copied()) {
        checker.scatter(&mut start, register, &checker.meaning.initial(input, register));
    }
    states[0] = Some(Summary::new(start.all().collect()));
    let (mut pending, mut last) = (BTreeSet::from([0]), 0);
    // In whole rounds, or each outer loop would start those inside it afresh.
    while let Some(&block) = pending.range(last + 1..).next().or(pending.first()) {
        pending.remove(&block);
        last = block;
        let mut facts = states[block as usize].as_ref().map(Facts::new).unwrap_or_default();
        let (steps, mut at_call) = (allocation.of_block(block), None);
        let call = flow.source(function, block).unwind_edge().and_then(|(call, _)| {
            let is_it = |step: &Step| matches!(*step, Step::Instruction { id, .. } if id as usize == call.id().index());
            steps.iter().position(is_it)
        });
        let (before, after) = steps.split_at(call.map_or(0, |position| position + 1));
        checker.follow(before, &mut facts).map_err(|problem| fault(block, problem))?;
        call.inspect(|_| at_call = Some(facts.clone()));
        checker.follow(after, &mut facts).map_err(|problem| fault(block, problem))?;
        for edge in flow.blocks[block as usize].edges.clone() {
            let Edge { to, unwinds, .. } = flow.edges[edge as usize];
            let mut arriving = at_call.take_if(|_| unwinds).unwrap_or_else(|| facts.clone());
            if unwinds {
                checker.land(to, &mut arriving);
            }
            checker
                .follow(allocation.of_edge(edge), &mut arriving)
                .map_err(|problem| fault(block, problem))?;
            let arriving = checker.enter(block, to, &arriving);
            let merged = Some(
                states[to as usize].as_ref().map(|known| known.meet(&arriving)).unwrap_or(arriving),
            );
            if merged != states[to as usize] {
                states[to as usize] = merged;
                pending.insert(to);
            }
        }
    }
    (0..flow.blocks.len() as u32).try_for_each(|block| {
        checker.has_all_instructions(block).map_err(|problem| fault(block, problem))
    })
}

struct Checker<'a> {
    input: Input<'a>,
    allocation: &'a Allocation,
    meaning: Meaning,
    /// Without these, each of many equal phis would be followed through the slots of all. A wrong
    /// entry only loses facts, so it cannot hide a fault.
    phi_slots: BTreeMap<u32, u32>,
    /// No result may be in these.
    forbidden: Cells,
}

fn is_virtual(operand: &Operand) -> bool {
    matches!(operand, Operand::Def(_) | Operand::Use(_) | Operand::Part(..))
}

fn each_cell(cells: Cells) -> impl Iterator<Item = u8> {
    (0..MAX_CELLS as u8).filter(move |cell| cells >> cell & 1 != 0)
}

impl Checker<'_> {
    fn name(&self, register: Register) -> &'static str {
        self.input.function.target().register_name(register)
    }

    fn cells(&self, register: Register) -> Cells {
        self.input.isa.registers.cells_of(register)
    }

    /// Whether it gives the same wherever it stands.
    fn is_constant(&self, instruction: Instruction) -> bool {
        let varies = |own: &Operand| match *own {
            Operand::Use(_) | Operand::Part(..) => true,
            Operand::Physical(register, _) => !self.input.isa.registers.is_constant(register),
            _ => false,
        };
        let info = self.input.isa.info(instruction.opcode());
        info.is_some_and(|info| !info.has_effect && info.results.len() == 1)
            && !instruction.operands().iter().any(varies)
    }

    fn has_all_instructions(&self, block: u32) -> Verdict {
        let Input { function, flow, limits, .. } = self.input;
        let id_of = |step: &Step| {
            if let Step::Instruction { id, .. } = *step { Some(id as usize) } else { None }
        };
        let mut done = self.allocation.of_block(block).iter().filter_map(id_of).peekable();
        for instruction in
            flow.source(function, block).instructions().filter(|&own| !is_generic(self.input, own))
        {
            let is_optional = self.is_constant(instruction)
                || (instruction.kind() == InstructionKind::CallFrame && limits.has_fixed_frame);
            if done.next_if_eq(&instruction.id().index()).is_none() && !is_optional {
                return Err(format!("`{instruction}` is missing or out of order"));
            }
        }
        let mut on_edges = flow.blocks[block as usize]
            .edges
            .clone()
            .flat_map(|edge| self.allocation.of_edge(edge))
            .filter_map(id_of);
        done.next().or_else(|| on_edges.next()).map_or(Ok(()), |id| {
            Err(format!("`{}` does not belong there", function.instruction_at(id)))
        })
    }

    fn enter(&self, from: u32, to: u32, facts: &Facts) -> Summary {
        let Input { function, flow, .. } = self.input;
        let (from, mut named, mut results) =
            (Operand::Block(flow.source(function, from).id()), Vec::new(), BTreeSet::new());
        for phi in
            flow.source(function, to).instructions().take_while(|own| own.opcode() == Opcode::PHI)
        {
            let [Operand::Def(result), ref inputs @ ..] = *phi.operands() else { continue };
            let pieces = inputs
                .chunks(2)
                .find(|pair| pair[1] == from)
                .map(|pair| self.meaning.read(self.input, pair[0]))
                .unwrap_or_default();
            facts.renamed(
                result.index() as u32,
                function.target().class_bits(function.class(result)),
                &pieces,
                self.phi_slots.get(&(result.index() as u32)).copied(),
                &mut named,
            );
            results.insert(result.index() as u32);
        }
        let kept = facts.all().filter(|fact| !results.contains(&fact.1.value));
        Summary::new(kept.chain(named).collect())
    }

    /// The unwinder writes an exception into its registers.
    fn land(&self, pad: u32, facts: &mut Facts) {
        for (register, pieces) in &self.meaning.arrivals[&pad] {
            pieces.iter().for_each(|own| facts.forget(own.value));
            self.overwrite(facts, *register, pieces);
        }
    }

    fn gather(&self, facts: &Facts, register: Register, bits: u32) -> Pieces {
        let stretches =
            self.input.isa.registers.stretches(register).iter().filter(|own| own.start < bits);
        stretches
            .flat_map(|own| {
                slice(
                    &facts.at(Place::Cell(own.cell)),
                    own.start_in_cell..own.start_in_cell + own.bits.min(bits - own.start),
                    own.start,
                )
            })
            .collect()
    }

    fn scatter(&self, facts: &mut Facts, register: Register, pieces: &[Piece]) {
        for own in self.input.isa.registers.stretches(register) {
            facts.add(
                Place::Cell(own.cell),
                slice(pieces, own.start..own.start + own.bits, own.start_in_cell),
            );
        }
    }

    /// All other bits of its cells are lost. A reserved register is taken to stay as it is.
    fn write(&self, facts: &mut Facts, register: Register, pieces: &[Piece]) -> Verdict {
        let cells = self.cells(register) & !self.input.isa.registers.reserved;
        if cells & !self.allocation.written != 0 {
            return Err(format!("`{}` is written, but would not be saved", self.name(register)));
        }
        self.overwrite(facts, register, pieces);
        Ok(())
    }

    fn overwrite(&self, facts: &mut Facts, register: Register, pieces: &[Piece]) {
        let cells = self.cells(register) & !self.input.isa.registers.reserved;
        each_cell(cells).for_each(|cell| facts.clip(Place::Cell(cell), 0));
        if cells != 0 {
            self.scatter(facts, register, pieces);
        }
    }

    fn follow(&self, steps: &[Step], facts: &mut Facts) -> Verdict {
        steps.iter().try_for_each(|step| match *step {
            Step::Instruction { id, registers, is_swapped, .. } => {
                let instruction = self.input.function.instruction_at(id as usize);
                let outcome = self.instruction(
                    instruction,
                    &self.allocation.registers[registers as usize..],
                    is_swapped,
                    facts,
                );
                outcome.map_err(|problem| format!("in `{instruction}`, {problem}"))
            }
            Step::Remake { id, to } => {
                let instruction = self.input.function.instruction_at(id as usize);
                if !self.is_constant(instruction) {
                    return Err(format!("`{instruction}` cannot be done again"));
                }
                self.define(instruction, 0, to, facts)
            }
            Step::Move { to, from, bits, is_partial } => {
                let mut pieces = self.gather(facts, from, bits as u32);
                match self.input.isa.registers.stretches(to) {
                    &[own] if is_partial => {
                        let (place, end) = (Place::Cell(own.cell), own.start_in_cell + bits as u32);
                        let old = facts.at(place);
                        self.write(facts, to, &pieces)?;
                        pieces = slice(&old, 0..own.start_in_cell, 0)
                            .into_iter()
                            .chain(slice(&old, end..u32::MAX, end))
                            .collect();
                        facts.add(place, pieces);
                        Ok(())
                    }
                    _ => self.write(facts, to, &pieces),
                }
            }
            Step::Spill { slot, .. } | Step::Reload { slot, .. }
                if slot >= self.allocation.slots =>
            {
                Err(format!("there is no slot {slot}"))
            }
            Step::Spill { slot, from, bits } => {
                facts.clip(Place::Slot(slot), 0);
                facts.add(Place::Slot(slot), self.gather(facts, from, bits as u32));
                Ok(())
            }
            Step::Reload { to, slot, bits } => {
                self.write(facts, to, &slice(&facts.at(Place::Slot(slot)), 0..bits as u32, 0))
            }
        })
    }

    fn expect(&self, facts: &Facts, register: Register, pieces: &[Piece]) -> Verdict {
        let mut stretches = self.input.isa.registers.stretches(register).iter();
        let is_right = stretches.all(|own| {
            slice(pieces, own.start..own.start + own.bits, own.start_in_cell)
                .into_iter()
                .all(|piece| facts.holds(Place::Cell(own.cell), piece))
        });
        if is_right {
            Ok(())
        } else {
            Err(format!("`{}` does not hold the operand", self.name(register)))
        }
    }

    fn is_of_class(
        &self,
        instruction: Instruction,
        position: usize,
        register: Register,
    ) -> Verdict {
        let (target, info) =
            (self.input.function.target(), self.input.isa.info(instruction.opcode()));
        let mut explicit = info
            .into_iter()
            .flat_map(|info| info.results.iter().chain(info.operands))
            .filter(|kind| kind.implicit().is_none());
        let class = match explicit
            .nth(position)
            .filter(|_| is_virtual(&instruction.operands()[position]))
        {
            Some(&(OperandInfo::Register(class) | OperandInfo::Base(class))) => Some(class),
            _ => None,
        };
        match class {
            Some(class)
                if self.input.isa.registers.at(class, self.input.isa.registers.site(register))
                    != Some(register) =>
            {
                Err(format!("`{}` is not in `{}`", self.name(register), target.class_name(class)))
            }
            _ => Ok(()),
        }
    }

    fn define(
        &self,
        instruction: Instruction,
        position: usize,
        register: Register,
        facts: &mut Facts,
    ) -> Verdict {
        let (Operand::Def(value), registers) =
            (instruction.operands()[position], &self.input.isa.registers)
        else {
            return Ok(());
        };
        self.is_of_class(instruction, position, register)?;
        if self.cells(register) & self.forbidden != 0 && !registers.is_constant(register) {
            return Err(format!("`{}` is reserved", self.name(register)));
        }
        let pieces = self.meaning.result(self.input, instruction, value);
        self.write(
            facts,
            registers
                .of_width(pieces[0].bits, registers.site(register))
                .filter(|_| pieces[0].bits > registers.bits(register))
                .unwrap_or(register),
            &pieces,
        )
    }

    fn instruction(
        &self,
        instruction: Instruction,
        assigned: &[Register],
        is_swapped: bool,
        facts: &mut Facts,
    ) -> Verdict {
        let (isa, mut assigned) = (self.input.isa, assigned.iter().copied());
        let mut operands = SmallVec::<[Operand; 12]>::from_slice(instruction.operands());
        let register_of = |own: &Operand| {
            if let Operand::Physical(register, _) = *own {
                Some(register)
            } else {
                is_virtual(own).then(|| assigned.next())?
            }
        };
        let registers: SmallVec<[Option<Register>; 12]> =
            operands.iter().map(register_of).collect();
        if is_swapped {
            let (a, b) = isa.traits(instruction.opcode()).commutes.ok_or("no operands commute")?;
            operands.swap(a as usize, b as usize);
        }
        let named = || {
            operands.iter().zip(&registers).enumerate().filter_map(
                |(position, (&operand, &register))| Some((position, operand, register?)),
            )
        };
        let mut read = 0;
        for (position, operand, register) in named() {
            let pieces = match operand {
                Operand::Use(_) | Operand::Part(..) => self.meaning.read(self.input, operand),
                Operand::Physical(_, Role::Use | Role::ImplicitUse) => {
                    self.meaning.physical(instruction, position)
                }
                _ => continue,
            };
            self.is_of_class(instruction, position, register)?;
            self.expect(facts, register, &pieces)?;
            read |= if pieces.is_empty() { 0 } else { self.cells(register) };
        }
        self.respects_writing(instruction, &registers, read)?;
        for &operand in &operands {
            match operand {
                Operand::Preserved(convention) => self.call(convention, facts),
                Operand::Physical(register, Role::Clobber)
                    if instruction.kind() != InstructionKind::TailCall =>
                {
                    self.write(facts, register, &[])?
                }
                _ => {}
            }
        }
        for (position, operand, register) in named() {
            match operand {
                Operand::Def(value) => {
                    if !self.is_constant(instruction) {
                        facts.forget(value.index() as u32);
                    }
                    self.define(instruction, position, register, facts)?
                }
                Operand::Physical(_, Role::Def | Role::ImplicitDef)
                    if instruction.kind() != InstructionKind::TailCall =>
                {
                    let pieces = self.meaning.physical(instruction, position);
                    pieces.iter().for_each(|own| facts.forget(own.value));
                    self.write(facts, register, &pieces)?
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Ties, early clobbers, and that no two results share a register.
    fn respects_writing(
        &self,
        instruction: Instruction,
        registers: &[Option<Register>],
        read: Cells,
    ) -> Verdict {
        let (isa, mut written) = (self.input.isa, 0);
        if isa.info(instruction.opcode()).is_none() {
            return Err("it is no instruction of the target".into());
        }
        let keeps_flags = instruction
            .operands()
            .iter()
            .any(|own| matches!(own, Operand::Physical(_, Role::ImplicitDef)));
        let is_untied = isa.traits(instruction.opcode()).is_untied && !keeps_flags;
        for (&writing, register) in
            isa.facts(instruction.opcode()).writing.iter().zip(registers.iter().flatten().copied())
        {
            let (cells, name) =
                (self.cells(register) & !isa.registers.reserved, self.name(register));
            match writing {
                Writing::Tied(operand)
                    if !is_untied
                        && registers[operand as usize].map(|own| self.cells(own))
                            != Some(self.cells(register)) =>
                {
                    return Err(format!("`{name}` is not the register that it is tied to"));
                }
                Writing::Early | Writing::Temporary if cells & read != 0 => {
                    return Err(format!("`{name}` is written before all operands are read"));
                }
                _ if cells & written != 0 => return Err(format!("`{name}` is written twice")),
                _ => written |= cells,
            }
        }
        Ok(())
    }

    fn call(&self, convention: Convention, facts: &mut Facts) {
        let (registers, mut kept) = (&self.input.isa.registers, [0; MAX_CELLS]);
        for own in registers
            .target
            .preserved_set(convention)
            .iter()
            .flat_map(|&own| registers.stretches(own))
        {
            kept[own.cell as usize] = kept[own.cell as usize].max(own.start_in_cell + own.bits);
        }
        for cell in each_cell(!registers.reserved) {
            facts.clip(Place::Cell(cell), kept[cell as usize]);
        }
    }
}
