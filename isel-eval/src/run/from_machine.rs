//! Translates a selected function. Values pass between functions by their register.
//!
//! A physical register holds a value only within a block, and not across a call. Any other read
//! of one gives undefined bits.

use super::Outcome;
use super::code::{Code, Place, Step};
use super::image::Image;
use super::translate::{Translator, cell};
use super::wave::Meeting;
use isel_core::__private::{Duty, OperandInfo, Tables};
use isel_core::machine::{Instruction, MachineFunction, Operand, Role, VirtualRegister};
use isel_core::{Opcode, Register, Symbol, Target};
use isel_ops::describe::Declared;
use std::collections::HashMap;

/// A register that no convention names is passed with this many bits.
const WIDEST_REGISTER: u32 = 128;

struct FromMachine<'a, 'p> {
    image: &'a mut Image<'p>,
    index: usize,
    function: &'a MachineFunction,
    target: &'static Target,
    out: Translator,
    /// The virtual registers have the first cells. The stack objects and the records follow.
    first_object: usize,
    first_record: usize,
    is_read: Vec<bool>,
    units: HashMap<Register, Unit>,
    /// The width of the value in the cell of each unit that has one.
    held: HashMap<u32, u32>,
    symbols: HashMap<Symbol, u64>,
}

/// Registers that overlap share a unit, from bit 0 on.
#[derive(Clone, Copy)]
struct Unit {
    key: u32,
    cell: usize,
    /// The width of this one of its registers.
    width: u32,
}

pub fn translate(image: &mut Image, index: usize, function: &MachineFunction) -> Outcome<Code> {
    let operands =
        || function.blocks().flat_map(|block| block.instructions()).flat_map(|it| it.operands());
    let first_object = function.register_count();
    let (mut is_read, mut units) = (vec![false; first_object], HashMap::new());
    let (target, mut cells) = (function.target(), HashMap::new());
    let first_record = first_object + function.stack_objects().len();
    let first_unit = first_record + function.records().len();
    let mut physical = function.live_ins().to_vec();
    for operand in operands() {
        match *operand {
            Operand::Use(register) | Operand::Part(register, _) => is_read[register.index()] = true,
            Operand::Physical(register, _) => physical.push(register),
            _ => {}
        }
    }
    for register in physical {
        units.entry(register).or_insert_with(|| {
            let ((key, width), next) = (overlap(target, register), first_unit + cells.len());
            Unit { key, cell: *cells.entry(key).or_insert(next), width }
        });
    }
    let mut out = Translator::new(target, image.bridges.pointer, first_unit + cells.len());
    out.table_distance = function.subtarget().jump_tables().and_then(|kind| kind.entry.distance());
    let (held, symbols) = Default::default();
    let from = FromMachine {
        image,
        index,
        function,
        target,
        out,
        first_object,
        first_record,
        is_read,
        units,
        held,
        symbols,
    };
    Ok(from.blocks())
}

/// The number of a register that stands for all that overlap this one, and this one's width.
/// Those overlap that have the same position in equally long rows of a bank, and those
/// that a window makes one.
pub fn overlap(target: &Target, register: Register) -> (u32, u32) {
    let conventions = Tables::of(target).conventions.iter();
    let mut windows = conventions.clone().flat_map(|convention| convention.window);
    let register = windows.find(|pair| pair.1 == register).map_or(register, |pair| pair.0);
    let banks =
        conventions.flat_map(|convention| convention.arguments.iter().chain(convention.results));
    let mut found = banks.flat_map(|&bank| {
        bank.iter().filter_map(move |(ty, row)| {
            let position = row.iter().position(|&member| member == register)?;
            let alike = bank.iter().filter(|other| other.1.len() == row.len());
            let least = alike.filter_map(|row| row.1.get(position)).map(|it| it.0).min()?;
            Some((least as u32, ty.bits()))
        })
    });
    let first = found.next().unwrap_or((register.0 as u32, WIDEST_REGISTER));
    found.fold(first, |(key, width), other| (key.min(other.0), width.max(other.1)))
}

impl FromMachine<'_, '_> {
    fn blocks(mut self) -> Code {
        self.function.live_ins().iter().for_each(|&register| self.receive(register));
        self.out.open_records(self.function.records(), self.first_record);
        self.out.prologue(self.function.stack_objects(), self.first_object);
        for block in self.function.blocks() {
            self.out.begin_block(block.id(), block.instructions().len());
            self.out.meet(Meeting::Block);
            let is_phi = |instruction: &Instruction| instruction.opcode() == Opcode::PHI;
            self.phis(block.instructions().filter(is_phi));
            block.instructions().filter(is_phi).for_each(|phi| self.share_results(phi));
            for instruction in block.instructions().filter(|instruction| !is_phi(instruction)) {
                self.out.begin(instruction.name());
                if let Err(message) = self.instruction(instruction) {
                    self.out.fail(message);
                }
                if self.target.device().wave_size.is_some() {
                    self.share_results(instruction);
                    let info = instruction
                        .opcode()
                        .instruction()
                        .map(|it| &Tables::of(self.target).instructions[it]);
                    if info
                        .is_some_and(|info| info.kind.is_terminator() && !info.results.is_empty())
                    {
                        self.out.branch_last();
                    }
                }
            }
            self.out.end_block();
            self.held.clear();
        }
        self.out.finish()
    }

    /// A wave has one copy of each register of a class that is not divergent.
    fn share_results(&mut self, instruction: Instruction) {
        for operand in instruction.operands() {
            if let Operand::Def(register) = *operand
                && self.is_read[register.index()]
                && !Tables::of(self.target).classes[self.function.class(register).0 as usize]
                    .is_divergent
            {
                self.out.meet(Meeting::Share { cell: register.index() as u32 });
            }
        }
    }

    fn virtual_register(&self, register: VirtualRegister) -> Place {
        cell(register.index(), self.target.class_bits(self.function.class(register)))
    }

    /// All phis read before any of them writes.
    fn phis<'f>(&mut self, phis: impl Iterator<Item = Instruction<'f>>) {
        self.out.begin("PHI");
        let mut picked = Vec::new();
        for phi in phis {
            let [Operand::Def(result), inputs @ ..] = phi.operands() else { continue };
            let choices: Vec<(u32, Place)> = (inputs.chunks(2))
                .filter_map(|pair| match *pair {
                    [Operand::Use(input), Operand::Block(from)] => {
                        Some((from.index() as u32, self.virtual_register(input)))
                    }
                    _ => None,
                })
                .collect();
            let (choices, width) = (self.out.list(choices), self.virtual_register(*result).width);
            picked.push((result.index(), self.out.produce(width, |to| Step::Pick { to, choices })));
        }
        for (result, value) in picked {
            self.out.assign(result, value, value.width);
        }
    }

    fn receive(&mut self, register: Register) {
        let Unit { key, cell, width } = self.units[&register];
        self.out.push(Step::Receive { to: cell as u32, key, width });
        self.held.insert(key, width);
    }

    /// A parameter at the position that follows, or the result of a call.
    fn receive_by_position(&mut self, operands: &[Operand]) {
        if let [Operand::Def(register), rest @ ..] = operands {
            let key =
                if let [Operand::Immediate(position), ..] = rest { position.value() } else { 0 };
            let width = self.virtual_register(*register).width;
            self.out.push(Step::Receive { to: register.index() as u32, key: key as u32, width });
        }
    }

    fn is_stack_pointer(&self, register: Register) -> bool {
        Tables::of(self.target).stack_pointer == Some(register)
    }

    fn read_physical(&mut self, register: Register) -> Place {
        let (unit, constants) =
            (self.units[&register], &self.target.description().constant_registers);
        match (constants.iter().find(|it| it.0 == register.0), self.held.get(&unit.key)) {
            _ if self.is_stack_pointer(register) => self.out.stack_pointer(),
            (Some(&(_, value)), _) => self.out.number(unit.width, value),
            (_, Some(&width)) => self.out.resize(cell(unit.cell, width), width.min(unit.width)),
            (_, None) => self.out.undefined(unit.width),
        }
    }

    fn read(&mut self, operand: Operand) -> Outcome<Place> {
        Ok(match operand {
            Operand::Use(register) => self.virtual_register(register),
            Operand::Part(register, part) => {
                self.out.slice(self.virtual_register(register), self.target.subreg_bits(part))
            }
            Operand::Physical(register, _) => self.read_physical(register),
            Operand::NoRegister => self.out.number(64, 0),
            Operand::Immediate(immediate) => self.out.number(64, immediate.value()),
            Operand::Slot(slot) => cell(self.first_object + slot.index(), self.out.pointer.bits()),
            Operand::Block(block) => self.out.label(block),
            Operand::Symbol { symbol: Symbol::Library(index), .. }
                if let Ok(record) =
                    self.function.records().binary_search_by_key(&index, |it| it.symbol) =>
            {
                cell(self.first_record + record, self.out.pointer.bits())
            }
            Operand::Symbol { symbol, offset, relocation } => {
                let address = self.symbol(symbol)?.wrapping_add_signed(offset as i64);
                let (address, pointer) = (self.out.address(address), self.out.pointer);
                let Some(relocation) = relocation else { return Ok(address) };
                let Declared { name, place, meaning } =
                    &self.target.description().relocations[relocation.index()];
                self.out.require_meaning("relocation", name, *place, meaning)?;
                let results = self.out.meaning(meaning, &[address], &[pointer], |_| true)?;
                results.into_iter().flatten().next().ok_or("a relocation has no value")?
            }
            other => return Err(format!("{other:?} has no value")),
        })
    }

    fn symbol(&mut self, symbol: Symbol) -> Outcome<u64> {
        if let Some(&address) = self.symbols.get(&symbol) {
            return Ok(address);
        }
        let (image, function) = (&mut *self.image, self.function);
        let address = match symbol {
            Symbol::Global(id) => image.address(id),
            Symbol::Library(index) => {
                image.library_function(&function.library_functions()[index as usize])
            }
            Symbol::Constant(index) => image.pool(function.constants()[index as usize]),
            Symbol::JumpTable(index) => image.jump_table(
                self.index,
                &function.jump_tables()[index as usize],
                self.out.table_distance,
            ),
            other => Err(format!("{other:?} has no address")),
        }?;
        self.symbols.insert(symbol, address);
        Ok(address)
    }

    /// `is_last` says that the value is not used again.
    fn write(&mut self, operand: Operand, value: Place, is_last: bool) {
        let (cell, width) = match operand {
            Operand::Def(register) => (register.index(), self.virtual_register(register).width),
            Operand::Physical(register, _) if self.is_stack_pointer(register) => {
                return self.out.push(Step::SetStackPointer { from: value.location });
            }
            Operand::Physical(register, _) => {
                let unit = self.units[&register];
                self.held.insert(unit.key, value.width.min(unit.width));
                (unit.cell, value.width.min(unit.width))
            }
            _ => return,
        };
        let assign = if is_last { Translator::assign_last } else { Translator::assign };
        assign(&mut self.out, cell, value, width);
    }

    fn instruction(&mut self, instruction: Instruction) -> Outcome<()> {
        let (opcode, operands) = (instruction.opcode(), instruction.operands());
        if let Some(index) = opcode.instruction() {
            return self.own_instruction(index, operands);
        } else if opcode == Opcode::BARRIER {
            let results = operands.iter().take_while(|it| matches!(it, Operand::Def(_))).count();
            for (&result, &tied) in operands[..results].iter().zip(&operands[results + 1..]) {
                let value = self.read(tied)?;
                self.write(result, value, false);
            }
            return Ok(());
        }
        let width = match operands[0] {
            Operand::Def(result) => self.virtual_register(result).width,
            _ => WIDEST_REGISTER,
        };
        let (mut value, parts) = match opcode {
            Opcode::IMPLICIT_DEF | Opcode::REG_SEQUENCE => {
                (self.out.undefined(width), &operands[1..])
            }
            Opcode::SUBREG_TO_REG => (self.out.number(width, 0), &operands[2..]),
            Opcode::COPY | Opcode::INSERT_SUBREG => (self.read(operands[1])?, &operands[2..]),
            Opcode::FREEZE => {
                let from = self.read(operands[1])?.location;
                (self.out.produce(width, |to| Step::Freeze { to, from }), &operands[2..])
            }
            _ => return Err("this instruction cannot be evaluated".to_owned()),
        };
        for pair in parts.chunks(2) {
            if let [part, Operand::Subreg(index)] = *pair {
                let part = self.read(part)?;
                value = self.out.insert(value, self.target.subreg_bits(index), part);
            }
        }
        self.write(operands[0], value, true);
        Ok(())
    }

    /// The value of each operand, from those of their parts.
    fn assemble(
        &mut self,
        mut parts: &[Place],
        compounds: &[Option<usize>],
    ) -> Outcome<Vec<Place>> {
        let declared = &self.target.description().instructions;
        let value = |&compound: &Option<usize>| {
            let count = compound.map_or(1, |index| declared[index].compounds.len());
            let taken = parts.split_off(..count).ok_or("an operand is missing")?;
            let Some(index) = compound else { return Ok(taken[0]) };
            let values = self.out.meaning(&declared[index].meaning, taken, &[], |_| true)?;
            Ok(values.into_iter().flatten().next().ok_or("an operand has no value")?)
        };
        compounds.iter().map(value).collect()
    }

    fn own_instruction(&mut self, index: usize, operands: &[Operand]) -> Outcome<()> {
        let info = &Tables::of(self.target).instructions[index];
        let described = &self.target.description().instructions[index];
        let has_duty =
            |duty| Tables::of(self.target).runtime.with_duty(duty).any(|own| own as usize == index);
        if has_duty(Duty::Parameter) || has_duty(Duty::Results) || has_duty(Duty::TailResults) {
            self.receive_by_position(operands);
            return Ok(());
        }
        self.out.require_meaning(
            "instruction",
            &described.name,
            described.place,
            &described.meaning,
        )?;
        // Flags and fixed registers are among the implicit operands, and everything else in its order.
        let mut explicit = operands.iter().copied();
        let mut operand = |kind: &OperandInfo, role| match kind.implicit() {
            Some(register) => Operand::Physical(register, role),
            None => explicit.next().unwrap_or(Operand::NoRegister),
        };
        let results: Vec<Operand> =
            info.results.iter().map(|kind| operand(kind, Role::ImplicitDef)).collect();
        let parts = info.operands.iter().map(|kind| self.read(operand(kind, Role::ImplicitUse)));
        let parts: Vec<Place> = parts.collect::<Outcome<_>>()?;
        let inputs = self.assemble(&parts, &described.compounds)?;
        let with_role = |wanted: Role| {
            operands.iter().filter_map(move |operand| match *operand {
                Operand::Physical(register, role) if role == wanted => Some(register),
                _ => None,
            })
        };
        let by_position = explicit.filter_map(|operand| match operand {
            Operand::Use(register) => Some(self.virtual_register(register)),
            _ => None,
        });
        let by_position: Vec<(u32, Place)> = (0..).zip(by_position).collect();
        let passed: Vec<(u32, Place)> = with_role(Role::ImplicitUse)
            .filter_map(|register| {
                let unit = self.units[&register];
                Some((unit.key, cell(unit.cell, *self.held.get(&unit.key)?)))
            })
            .filter(|_| self.function.positions().is_none())
            .chain(by_position)
            .collect();
        if self.function.records().is_empty() {
            self.out.passed = self.out.list(passed);
        }

        let visible = results.iter().zip(&described.visible).filter(|it| *it.1);
        let mut visible: Vec<Option<Operand>> = visible
            .map(|(&result, _)| match result {
                Operand::Def(register) => self.is_read[register.index()].then_some(result),
                _ => operands.contains(&result).then_some(result),
            })
            .collect();
        // What `#[flags]` promises is no part of the meaning.
        let promised =
            info.flags.filter(|_| !described.visible[1] && operands.contains(&results[1]));
        let is_wanted =
            |index: usize| visible[index].is_some() || (index == 0 && promised.is_some());
        let mut values = self.out.meaning(&described.meaning, &inputs, &[], is_wanted)?;
        if let (Some(op), Some(&Some(first))) = (promised, values.first()) {
            visible.push(Some(results[1]));
            values.push(self.out.flags_of(op, first)?);
        }

        for register in with_role(Role::Clobber).chain(with_role(Role::ImplicitDef)) {
            self.held.remove(&self.units[&register].key);
        }
        if operands.iter().any(|operand| matches!(operand, Operand::Preserved(_))) {
            self.held.clear();
            for register in with_role(Role::ImplicitDef) {
                self.receive(register);
            }
        }
        let is_single = visible.iter().flatten().count() == 1;
        for (result, value) in visible.into_iter().zip(values) {
            if let (Some(result), Some(value)) = (result, value) {
                self.write(result, value, is_single);
            }
        }
        Ok(())
    }
}
