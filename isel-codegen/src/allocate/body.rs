//! A function as a row of *nodes* that read and write values.
//!
//! Node `n` reads at *point* `2n` and writes at `2n + 1`. What is put in before it lies in the
//! *gap* `2n`. Each block starts with a label, and all its terminators are its last node.

use super::Input;
use super::values::{Origin, Values};
use crate::isa::Isa;
use crate::registers::{Cells, MAX_CELLS, call_bit, each_cell};
use crate::support::{Groups, NONE, Result, span, unsupported};
use isel_core::__private::{InstructionInfo, InstructionKind, Writing};
use isel_core::machine::{Instruction, Operand, Role, VirtualRegister};
use isel_core::{Opcode, Register, Subreg, Symbol};
use smallvec::SmallVec;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NodeKind {
    Label,
    /// Moves that happen at once.
    Moves,
    /// A run of the function's instructions. Only terminators come several at once, or none.
    Instructions {
        first: u32,
        count: u16,
        is_swapped: bool,
    },
}

#[derive(Clone)]
pub struct Node {
    pub kind: NodeKind,
    pub block: u32,
    /// One for each virtual operand.
    pub accesses: Range<u32>,
    /// How many calls come before it.
    pub calls: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read(u32),
    Write(u32),
    Early(u32),
    /// It reads the value that the node before has moved there, and overwrites it.
    Modify(u32),
    /// Another access has put this value in a register.
    Again(u32),
    Physical(Register),
    /// Any register will do.
    Undefined,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    /// A value, wherever it is.
    Value(u32),
    /// A value that must be in a register.
    Held(u32),
    Part(u32, Subreg),
    Physical(Register),
}

impl End {
    #[inline]
    pub fn value(self) -> Option<u32> {
        match self {
            End::Value(value) | End::Held(value) | End::Part(value, _) => Some(value),
            End::Physical(_) => None,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Move {
    pub to: End,
    pub from: End,
    /// It writes a part of a value, and the rest stays.
    pub modifies: bool,
}

#[derive(Default)]
pub struct Body {
    pub nodes: Vec<Node>,
    pub accesses: Vec<Access>,
    /// By node, and by edge.
    pub moves: Groups<Move>,
    pub phis: Groups<Move>,
    /// The label of each block, and then the number of nodes.
    pub labels: Vec<u32>,
    /// The points at which physical registers are taken.
    pub fixed: Vec<(Range<u32>, Cells)>,
    /// The nodes that call.
    pub calls: Vec<u32>,
    /// Two values that had better share a register at this node, although no move lies between.
    pub wishes: Vec<(u32, u32, u32)>,
    /// Values that must be one web, since their edge has no room for a move.
    pub forced: Vec<(u32, u32)>,
    /// Several computed jumps lead to one block, so no move can stand on their edges.
    pub has_shared_entries: bool,
    /// The cells that instructions name and write, and the marks of the calls.
    pub written: Cells,
    pending_moves: Vec<(u32, Move)>,
    pending_phis: Vec<(u32, Move)>,
}

impl Body {
    pub fn build(&mut self, input: Input, values: &mut Values) -> Result<()> {
        self.nodes.clear();
        self.accesses.clear();
        self.labels.clear();
        self.fixed.clear();
        self.calls.clear();
        self.wishes.clear();
        self.forced.clear();
        self.pending_moves.clear();
        self.pending_phis.clear();
        self.written = 0;
        let mut reader = Reader {
            input,
            values,
            body: self,
            block: 0,
            waiting: SmallVec::new(),
            writers: [(0, NONE); MAX_CELLS],
            early: Vec::new(),
            extracting: NONE,
        };
        let entered = reader.read_phis();
        let mut entered = &entered[..];
        for block in 0..input.flow.blocks.len() as u32 {
            let own = entered.partition_point(|own| own.0 == block);
            reader.read_block(block, entered.split_off(..own).unwrap_or_default())?;
        }
        self.labels.push(self.nodes.len() as u32);
        self.moves.fill(self.nodes.len(), &self.pending_moves);
        self.phis.fill(input.flow.edges.len(), &self.pending_phis);
        Ok(())
    }

    #[inline]
    pub fn points(&self, block: u32) -> Range<u32> {
        2 * self.labels[block as usize]..2 * self.labels[block as usize + 1]
    }

    #[inline]
    pub fn at(&self, point: u32) -> &Node {
        &self.nodes[point as usize / 2]
    }

    #[inline]
    pub fn accesses_of(&self, node: &Node) -> &[Access] {
        &self.accesses[span(&node.accesses)]
    }
}

struct Reader<'a> {
    input: Input<'a>,
    values: &'a mut Values,
    body: &'a mut Body,
    block: u32,
    /// Copies into physical registers wait for the instruction that reads them.
    waiting: SmallVec<[(Register, End); 16]>,
    /// For each cell: the point of its last write, and the node that takes values out of it.
    writers: [(u32, u32); MAX_CELLS],
    /// Moves for the end of a block, by its number, the last block first.
    early: Vec<(u32, Move)>,
    /// The last node that only takes parts out of tuples.
    extracting: u32,
}

fn is_computed_jump(input: Input, block: u32) -> bool {
    let instructions = || input.flow.source(input.function, block).instructions();
    let is_table =
        |operand: &Operand| matches!(operand, Operand::Symbol { symbol: Symbol::JumpTable(_), .. });
    instructions().next_back().is_some_and(|last| last.kind() == InstructionKind::IndirectJump)
        && !instructions().flat_map(Instruction::operands).any(is_table)
}

impl Reader<'_> {
    fn node(&mut self, kind: NodeKind) -> u32 {
        let (first, body) =
            (self.body.nodes.last().map_or(0, |last| last.accesses.end), &mut *self.body);
        body.nodes.push(Node {
            kind,
            block: self.block,
            accesses: first..body.accesses.len() as u32,
            calls: body.calls.len() as u32,
        });
        body.nodes.len() as u32 - 1
    }

    #[inline]
    fn next_node(&self) -> u32 {
        self.body.nodes.len() as u32
    }

    /// A move, whose source is remade in place only if its instruction can write there.
    #[inline]
    fn moving(&self, to: End, from: End) -> Move {
        let (registers, values) = (&self.input.isa.registers, &self.values.all);
        let needs_register = |value: u32| {
            let Origin::Remade(id) = values[value as usize].origin else { return false };
            let Operand::Def(result) =
                self.input.function.instruction_at(id as usize).operands()[0]
            else {
                return true;
            };
            let (class, own) = (
                self.input.function.class(result),
                registers.class(self.input.function.class(result)),
            );
            match to {
                End::Physical(register) => registers.at(class, registers.site(register)).is_none(),
                End::Value(other) => {
                    let other = &values[other as usize];
                    other.allowed & !own.allowed != 0
                        || !(other.class == class
                            || (own.is_single && registers.class(other.class).is_single))
                }
                _ => true,
            }
        };
        let from = match from {
            End::Value(value) if needs_register(value) => End::Held(value),
            _ => from,
        };
        Move { to, from, modifies: false }
    }

    #[inline]
    fn add_move(&mut self, node: u32, to: End, from: End) {
        let own = self.moving(to, from);
        self.body.pending_moves.push((node, own));
    }

    /// Gives the moves for the start of each block that several computed jumps lead to.
    fn read_phis(&mut self) -> Vec<(u32, Move)> {
        let Input { function, flow, .. } = self.input;
        let (mut entered, mut edge_from) = (Vec::new(), vec![NONE; flow.blocks.len()]);
        let mut is_computed = Vec::new();
        self.body.has_shared_entries = false;
        for block in 0..flow.blocks.len() as u32 {
            let (source, incoming) = (flow.source(function, block), flow.incoming.of(block));
            if source.is_address_taken() && is_computed.is_empty() {
                is_computed.extend(
                    (0..flow.blocks.len() as u32).map(|own| is_computed_jump(self.input, own)),
                );
            }
            let computed = incoming
                .iter()
                .filter(|&&edge| is_computed[flow.edges[edge as usize].from as usize]);
            let is_shared = source.is_address_taken() && computed.count() > 1;
            self.body.has_shared_entries |= is_shared;
            incoming
                .iter()
                .for_each(|&edge| edge_from[flow.edges[edge as usize].from as usize] = edge);
            for phi in source.instructions().take_while(|it| it.opcode() == Opcode::PHI) {
                let [Operand::Def(result), ref inputs @ ..] = *phi.operands() else { continue };
                let (mut to, class) = (self.values.of(result), function.class(result));
                if is_shared {
                    let arrived = self.values.add(self.input, class);
                    entered.push((block, self.moving(End::Value(to), End::Value(arrived))));
                    to = arrived;
                }
                for pair in inputs.chunks(2) {
                    let [Operand::Use(input), Operand::Block(from)] = *pair else { continue };
                    let (from, input) = (flow.place(from), End::Value(self.values.of(input)));
                    let mut own = self.moving(End::Value(to), input);
                    if is_shared || own.from != input {
                        let sent = self.values.add(self.input, class);
                        self.early.push((from, self.moving(End::Value(sent), input)));
                        self.body.forced.extend(is_shared.then_some((to, sent)));
                        own.from = End::Value(sent);
                    }
                    self.body.pending_phis.push((edge_from[from as usize], own));
                }
            }
        }
        self.early.sort_by_key(|own| std::cmp::Reverse(own.0));
        entered
    }

    fn read_block(&mut self, block: u32, entered: &[(u32, Move)]) -> Result<()> {
        let Input { function, flow, isa, .. } = self.input;
        self.block = block;
        let label = self.node(NodeKind::Label);
        self.body.labels.push(label);
        if block == 0 {
            self.offer(isa.registers.cells_of_all(function.live_ins()), 0);
        } else if !entered.is_empty() {
            let node = self.node(NodeKind::Moves);
            self.body.pending_moves.extend(entered.iter().map(|own| (node, own.1)));
        }
        let mut instructions = flow.source(function, block).instructions().peekable();
        while let Some(instruction) = instructions.next_if(|it| !it.kind().is_terminator()) {
            match isa
                .info(instruction.opcode())
                .filter(|_| !isa.traits(instruction.opcode()).is_copy)
            {
                Some(info) => self.instruction(instruction, info),
                None => self.generic(instruction)?,
            }
        }
        if self.early.last().is_some_and(|own| own.0 == block) {
            let node = self.node(NodeKind::Moves);
            while let Some((_, own)) = self.early.pop_if(|own| own.0 == block) {
                self.body.pending_moves.push((node, own));
            }
        }
        let terminators: SmallVec<[Instruction; 3]> = instructions.collect();
        self.terminators(&terminators)
    }

    /// Opens the node that takes values out of cells that were written at this point.
    fn offer(&mut self, cells: Cells, point: u32) {
        let node = self.node(NodeKind::Moves);
        each_cell(cells).for_each(|cell| self.writers[cell] = (point, node));
    }

    /// Keeps cells from their last write up to a point.
    fn hold(&mut self, cells: Cells, end: u32) {
        let label = 2 * self.body.labels[self.block as usize];
        for cell in each_cell(cells & !self.input.isa.registers.reserved) {
            self.body.fixed.push((self.writers[cell].0.max(label)..end, 1 << cell));
        }
    }

    /// Lets the waiting copies into these cells happen at the next node, and says if there are any.
    fn release(&mut self, cells: Cells) -> bool {
        let (registers, node, count) =
            (&self.input.isa.registers, self.next_node(), self.waiting.len());
        let mut waiting = std::mem::take(&mut self.waiting);
        waiting.retain(|&mut (register, from)| {
            let own = registers.cells_of(register);
            if own & cells != 0 {
                self.add_move(node, End::Physical(register), from);
                self.body.written |= own;
                each_cell(own).for_each(|cell| self.writers[cell] = (2 * node + 1, NONE));
            }
            own & cells == 0
        });
        self.waiting = waiting;
        self.waiting.len() < count
    }

    /// The value that an operand reads. A part of a tuple is moved out first.
    #[inline]
    fn read(&mut self, operand: Operand) -> Option<(u32, VirtualRegister)> {
        let (register, subreg) = match operand {
            Operand::Use(register) => return Some((self.values.of(register), register)),
            Operand::Part(register, subreg) => (register, subreg),
            _ => return None,
        };
        let class = self
            .input
            .function
            .target()
            .subreg_class(self.input.function.class(register), subreg)?;
        let (from, part, node) = (
            self.part(register, subreg),
            self.values.add(self.input, class),
            self.node(NodeKind::Moves),
        );
        self.add_move(node, End::Value(part), from);
        Some((part, register))
    }

    fn part(&mut self, register: VirtualRegister, subreg: Subreg) -> End {
        let (value, registers) = (self.values.of(register), &self.input.isa.registers);
        match self.values.all[value as usize] {
            own if own.origin == Origin::Undefined || registers.class(own.class).is_single => {
                End::Value(value)
            }
            _ => {
                self.values.require_part(registers, value, subreg);
                End::Part(value, subreg)
            }
        }
    }

    fn source(&mut self, operand: Operand) -> Result<End> {
        match operand {
            Operand::Use(register) => Ok(End::Value(self.values.of(register))),
            Operand::Part(register, subreg) => Ok(self.part(register, subreg)),
            Operand::Physical(register, _) => Ok(End::Physical(register)),
            _ => Err(unsupported("a copy of something that is no register")),
        }
    }

    fn generic(&mut self, instruction: Instruction) -> Result<()> {
        let (registers, node) = (&self.input.isa.registers, self.next_node());
        let result = match *instruction.operands() {
            [Operand::Physical(register, _), from] => return self.copy_to_physical(register, from),
            [Operand::Def(result), ..]
                if !self.values.is_free(result) && instruction.opcode() != Opcode::PHI =>
            {
                self.values.of(result)
            }
            _ => return Ok(()),
        };
        match (instruction.opcode(), &instruction.operands()[1..]) {
            (Opcode::BARRIER, _) => {
                let operands = instruction.operands();
                let count =
                    operands.iter().take_while(|own| matches!(own, Operand::Def(_))).count();
                for (&to, &from) in operands[..count].iter().zip(&operands[count + 1..]) {
                    let (Operand::Def(to), from) = (to, self.source(from)?) else { continue };
                    self.add_move(node, End::Value(self.values.of(to)), from);
                }
            }
            (Opcode::REG_SEQUENCE, pairs) => {
                for pair in pairs.chunks(2) {
                    let (from, Operand::Subreg(subreg)) = (self.source(pair[0])?, pair[1]) else {
                        continue;
                    };
                    self.values.require_part(registers, result, subreg);
                    self.add_move(node, End::Part(result, subreg), from);
                }
            }
            (Opcode::INSERT_SUBREG, &[whole, part, Operand::Subreg(subreg)]) => {
                let (whole, part) = (self.source(whole)?, self.source(part)?);
                let modifies = whole.value().is_none_or(|whole| {
                    self.values.all[whole as usize].origin != Origin::Undefined
                });
                if modifies {
                    self.add_move(node, End::Value(result), whole);
                    self.node(NodeKind::Moves);
                }
                self.values.require_part(registers, result, subreg);
                let own = Move { modifies, ..self.moving(End::Part(result, subreg), part) };
                self.body.pending_moves.push((self.next_node(), own));
            }
            (_, &[Operand::Physical(register, _)]) => {
                self.copy_from_physical(result, register);
                return Ok(());
            }
            (_, &[from]) => {
                let from = self.source(from)?;
                let is_sibling =
                    |last: &(u32, Move)| last.0 + 1 == node && last.1.from.value() == from.value();
                if matches!(from, End::Part(..))
                    && self.extracting.wrapping_add(1) == node
                    && self.body.pending_moves.last().is_some_and(is_sibling)
                {
                    self.add_move(node - 1, End::Value(result), from);
                    return Ok(());
                }
                self.extracting = if matches!(from, End::Part(..)) { node } else { NONE };
                self.add_move(node, End::Value(result), from);
            }
            _ => return Err(unsupported(format!("`{instruction}` cannot be allocated"))),
        }
        self.node(NodeKind::Moves);
        Ok(())
    }

    fn copy_from_physical(&mut self, value: u32, register: Register) {
        let registers = &self.input.isa.registers;
        let cells = registers.cells_of(register);
        if self.values.reads.get(value as usize) == Some(&0) {
            return;
        } else if self.release(cells) {
            self.node(NodeKind::Moves);
        }
        let label = self.body.labels[self.block as usize];
        let mut offers = each_cell(cells).map(|cell| self.writers[cell].1);
        let offered = offers.next().filter(|&node| {
            node != NONE
                && node > label
                && cells & registers.reserved == 0
                && offers.all(|other| other == node)
        });
        let node = offered.unwrap_or_else(|| self.node(NodeKind::Moves));
        self.hold(cells, 2 * node + 1);
        self.add_move(node, End::Value(value), End::Physical(register));
    }

    fn copy_to_physical(&mut self, register: Register, operand: Operand) -> Result<()> {
        let (registers, mut from) = (&self.input.isa.registers, self.source(operand)?);
        let cells = registers.cells_of(register);
        if let End::Physical(source) = from
            && !registers.is_constant(source)
        {
            let has_it = |class: &isel_core::Class| {
                registers.target.class_registers(*class).contains(&source)
            };
            let class = registers
                .target
                .classes()
                .filter(has_it)
                .max_by_key(|&class| registers.class(class).bits);
            let value = self.values.add(
                self.input,
                class.ok_or_else(|| unsupported("a copy of a register of no class"))?,
            );
            self.copy_from_physical(value, source);
            from = End::Value(value);
        }
        self.waiting.retain(|other| registers.cells_of(other.0) & cells == 0);
        self.waiting.push((register, from));
        if cells & registers.reserved != 0 && self.release(cells) {
            self.node(NodeKind::Moves);
        }
        Ok(())
    }

    /// The cells that an instruction reads, those in which it leaves values, and all that it changes.
    #[inline]
    fn physical(&self, operands: &[Operand]) -> [Cells; 3] {
        let (registers, [mut read, mut defined, mut changed]) = (&self.input.isa.registers, [0; 3]);
        for operand in operands {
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

    #[inline]
    fn reading(&mut self, value: u32, register: VirtualRegister) -> Access {
        let (registers, class) = (&self.input.isa.registers, self.input.function.class(register));
        match self.values.all[value as usize].origin {
            Origin::Undefined => Access::Undefined,
            Origin::Constant(own) if let Some(own) = registers.at(class, registers.site(own)) => {
                Access::Physical(own)
            }
            Origin::Constant(_) => {
                let (copy, node) = (self.values.add(self.input, class), self.node(NodeKind::Moves));
                self.add_move(node, End::Value(copy), End::Value(value));
                Access::Read(copy)
            }
            _ => Access::Read(value),
        }
    }

    fn instruction(&mut self, instruction: Instruction, info: &InstructionInfo) {
        if info.kind == InstructionKind::CallFrame && self.input.limits.has_fixed_frame {
            return;
        }
        let operands = instruction.operands();
        let mut accesses = SmallVec::<[Access; 8]>::new();
        for &operand in operands {
            if let Operand::Def(register) = operand {
                accesses.push(Access::Write(self.values.of(register)));
            } else if let Some((value, register)) = self.read(operand) {
                self.values
                    .reads
                    .get_mut(value as usize)
                    .into_iter()
                    .for_each(|reads| *reads = reads.saturating_sub(1));
                accesses.push(self.reading(value, register));
            }
        }
        let [read, defined, changed] = if info.has_implicit || info.kind == InstructionKind::Call {
            self.physical(operands)
        } else {
            [0; 3]
        };
        let mut has_moves = read != 0 && self.release(read);
        let is_swapped = self.constrain_results(instruction, info, &mut accesses, &mut has_moves);
        if has_moves {
            self.node(NodeKind::Moves);
        }
        self.body.accesses.extend_from_slice(&accesses);
        let node = self.node(NodeKind::Instructions {
            first: instruction.id().index() as u32,
            count: 1,
            is_swapped,
        });
        self.hold(read, 2 * node + 1);
        if changed != 0 {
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

    /// Turns ties into moves at the next node, and says whether two operands have changed places.
    #[inline]
    fn constrain_results(
        &mut self,
        instruction: Instruction,
        info: &InstructionInfo,
        accesses: &mut [Access],
        has_moves: &mut bool,
    ) -> bool {
        let (operands, mut is_swapped) = (instruction.operands(), false);
        for (result, writing) in Isa::writing(info).enumerate() {
            let Some(&Access::Write(value)) = accesses.get(result) else { break };
            let access_of = |position: usize| {
                operands[..position]
                    .iter()
                    .filter(|own| {
                        matches!(own, Operand::Def(_) | Operand::Use(_) | Operand::Part(..))
                    })
                    .count()
            };
            let is_virtual =
                |position: usize| matches!(operands[position], Operand::Use(_) | Operand::Part(..));
            match writing {
                Writing::Early | Writing::Temporary => accesses[result] = Access::Early(value),
                Writing::Tied(position) if self.is_untied(instruction) => {
                    let inputs = accesses[access_of(position as usize)..].iter();
                    let wishes = inputs.filter_map(|own| {
                        if let &Access::Read(input) = own {
                            Some((self.next_node(), value, input))
                        } else {
                            None
                        }
                    });
                    let wishes: SmallVec<[_; 2]> = wishes.collect();
                    self.body.wishes.extend(wishes);
                }
                Writing::Tied(position) if is_virtual(position as usize) => {
                    let tied = access_of(position as usize);
                    if let Some((_, other)) = self.input.isa.traits(instruction.opcode()).commutes
                        && is_virtual(other as usize)
                        && self.prefers(value, accesses[access_of(other as usize)], accesses[tied])
                    {
                        accesses.swap(tied, access_of(other as usize));
                        is_swapped = true;
                    }
                    self.tie(value, result, tied, accesses);
                    *has_moves = true;
                }
                Writing::Tied(position) => {
                    if let Operand::Physical(register, _) = operands[position as usize] {
                        self.add_move(self.next_node(), End::Value(value), End::Physical(register));
                        (accesses[result], *has_moves) = (Access::Modify(value), true);
                    }
                }
                _ if info.results.len() > 1
                    && self.values.reads[value as usize] == 0
                    && self.values.feeds[value as usize] == NONE
                    && !info.has_effect
                    && !info.loads =>
                {
                    accesses[result] = self.sink(value).map_or(accesses[result], Access::Physical)
                }
                _ => {}
            }
        }
        is_swapped
    }

    fn is_untied(&self, instruction: Instruction) -> bool {
        let keeps_flags =
            |operand: &Operand| matches!(operand, Operand::Physical(_, Role::ImplicitDef));
        self.input.isa.traits(instruction.opcode()).is_untied
            && !instruction.operands().iter().any(keeps_flags)
    }

    fn sink(&self, value: u32) -> Option<Register> {
        let (registers, class) = (&self.input.isa.registers, self.values.all[value as usize].class);
        let sinks = self.input.isa.native?.settings.sinks.iter().copied();
        sinks.into_iter().find(|&sink| registers.at(class, registers.site(sink)) == Some(sink))
    }

    /// Whether a result had better take the register of `other` than that of `tied`.
    fn prefers(&self, result: u32, other: Access, tied: Access) -> bool {
        let values = &*self.values;
        let merit = |access| {
            let Access::Read(value) = access else { return 0 };
            let own_loop = self.input.flow.blocks[self.block as usize].in_loop;
            let dies = values
                .reads
                .get(value as usize)
                .is_none_or(|&reads| reads == 0 && values.loops[value as usize] == own_loop);
            let is_free = matches!(values.all[value as usize].origin, Origin::Remade(_));
            u8::from(dies || is_free) + u8::from(dies && values.feeds[result as usize] == value)
        };
        merit(other) > merit(tied)
    }

    fn tie(&mut self, value: u32, result: usize, tied: usize, accesses: &mut [Access]) {
        let (input, all) = (accesses[tied], &self.values.all);
        (accesses[result], accesses[tied]) = (Access::Modify(value), Access::Again(value));
        let from = match input {
            Access::Read(source) => {
                // Else the source would outlive the move, and so need a register of its own.
                if all[value as usize].allowed & !all[source as usize].allowed == 0
                    && self.is_as_wide(value, source)
                {
                    accesses
                        .iter_mut()
                        .filter(|own| **own == input)
                        .for_each(|own| *own = Access::Again(value));
                }
                End::Value(source)
            }
            Access::Physical(register) => End::Physical(register),
            _ => {
                accesses[result] = Access::Early(value);
                return;
            }
        };
        self.add_move(self.next_node(), End::Value(value), from);
    }

    fn is_as_wide(&self, value: u32, other: u32) -> bool {
        let bits =
            |value: u32| self.input.isa.registers.class(self.values.all[value as usize].class).bits;
        bits(value) >= bits(other)
    }

    fn terminators(&mut self, all: &[Instruction]) -> Result<()> {
        let (mut accesses, mut read) = (SmallVec::<[Access; 4]>::new(), 0);
        for operands in all.iter().map(|instruction| instruction.operands()) {
            read |= self.physical(operands)[0];
            for &operand in operands {
                if matches!(operand, Operand::Def(_)) {
                    return Err(unsupported("a branch that has a result"));
                }
                let own = self.read(operand);
                accesses.extend(own.map(|(value, register)| self.reading(value, register)));
            }
        }
        if self.release(read) {
            self.node(NodeKind::Moves);
        }
        self.waiting.clear();
        self.body.accesses.extend_from_slice(&accesses);
        let first = all.first().map_or(0, |first| first.id().index() as u32);
        let node =
            self.node(NodeKind::Instructions { first, count: all.len() as u16, is_swapped: false });
        self.hold(read, 2 * node + 1);
        // What a call leaves behind it matters only if the function goes on.
        let changed = all
            .iter()
            .filter(|it| it.kind() != InstructionKind::TailCall)
            .fold(0, |cells, it| cells | self.physical(it.operands())[2]);
        if changed != 0 {
            self.body.fixed.push((2 * node + 1..2 * node + 2, changed));
            self.body.written |= changed;
        }
        Ok(())
    }
}
