//! Changes to a machine function. They are collected while it is read, and made in one sweep.

use super::{
    BlockData, InstructionData, InstructionId, InstructionKind, MachineFunction, NO_RULE, Operand,
    Role, Successor, VirtualRegister, span,
};
use crate::cfg::Block;
use crate::error::{Error, ErrorKind};
use crate::symbol::Symbol;
use crate::target::tables::OperandInfo;
use crate::target::{Class, Opcode};
use std::collections::{HashMap, HashSet};

/// A list of changes for [`MachineFunction::apply`].
///
/// A new instruction is given by its opcode, its results and its explicit operands. It gets the
/// implicit operands that are declared for it, and then any that are given. It has the location of
/// the instruction beside it, and no rule. Instructions at the same place keep the order in which
/// they were added.
pub struct Edits {
    /// The numbers of the function's registers and instructions.
    sizes: (usize, usize),
    first_block: u32,
    classes: Vec<Class>,
    added: Vec<Added>,
    removed: Vec<InstructionId>,
    /// The block that each edge gets.
    splits: HashMap<(Block, Block), Block>,
}

struct Added {
    beside: InstructionId,
    side: Side,
    opcode: Opcode,
    operands: Vec<Operand>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Before,
    InPlace,
    After,
}

fn misuse(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Misuse, message)
}

impl Edits {
    /// An empty list for this function, as it is now.
    pub fn new(function: &MachineFunction) -> Edits {
        Edits {
            sizes: (function.classes.len(), function.instructions.len()),
            first_block: function.blocks.iter().map(|block| block.id.0 + 1).max().unwrap_or(0),
            classes: Vec::new(),
            added: Vec::new(),
            removed: Vec::new(),
            splits: HashMap::new(),
        }
    }

    /// A virtual register for a new instruction to define.
    pub fn new_register(&mut self, class: Class) -> VirtualRegister {
        self.classes.push(class);
        VirtualRegister((self.sizes.0 + self.classes.len() - 1) as u32)
    }

    fn add(&mut self, beside: InstructionId, side: Side, opcode: Opcode, operands: &[Operand]) {
        self.added.push(Added { beside, side, opcode, operands: operands.to_vec() });
    }

    /// Adds an instruction before another.
    pub fn insert_before(&mut self, other: InstructionId, opcode: Opcode, operands: &[Operand]) {
        self.add(other, Side::Before, opcode, operands)
    }

    /// Adds an instruction after another.
    pub fn insert_after(&mut self, other: InstructionId, opcode: Opcode, operands: &[Operand]) {
        self.add(other, Side::After, opcode, operands)
    }

    /// Puts an instruction in the place of another.
    pub fn replace(&mut self, old: InstructionId, opcode: Opcode, operands: &[Operand]) {
        self.remove(old);
        self.add(old, Side::InPlace, opcode, operands)
    }

    /// Takes an instruction out.
    pub fn remove(&mut self, old: InstructionId) {
        self.removed.push(old)
    }

    /// Puts a block on an edge, and gives its name. It holds only a jump, and follows `from` in the
    /// layout. Branches, jump tables and phis are changed to match.
    pub fn split_edge(&mut self, from: Block, to: Block) -> Block {
        let next = Block(self.first_block + self.splits.len() as u32);
        *self.splits.entry((from, to)).or_insert(next)
    }
}

impl MachineFunction {
    /// Makes the changes, in time that grows linearly with the function and their number. After
    /// an error, the function is as it was. Whether the result makes sense is for
    /// [`verify`](MachineFunction::verify) to say.
    pub fn apply(&mut self, mut edits: Edits) -> Result<(), Error> {
        self.check_edits(&edits)?;
        let jump = if edits.splits.is_empty() { Opcode::COPY } else { self.jump_opcode()? };
        let mut splits: Vec<_> =
            edits.splits.iter().map(|(&edge, &new)| (edge.0, new, edge.1)).collect();
        splits.sort_unstable();
        edits.added.sort_by_key(|added| (added.beside.0, added.side));
        let mut is_removed = vec![false; self.instructions.len()];
        edits.removed.iter().for_each(|old| is_removed[old.index()] = true);

        let old = (std::mem::take(&mut self.instructions), std::mem::take(&mut self.operands));
        for block in std::mem::take(&mut self.blocks) {
            let (start, mut location) = (self.instructions.len(), 0);
            for position in span(&block.instructions) {
                let added =
                    &edits.added[edits.added.partition_point(|it| it.beside.index() < position)..];
                let added = &added[..added.partition_point(|it| it.beside.index() == position)];
                let (before, after) =
                    added.split_at(added.partition_point(|it| it.side != Side::After));
                let data = &old.0[position];
                location = data.location;
                before.iter().for_each(|new| self.push_new(new.opcode, &new.operands, location));
                if !is_removed[position] {
                    let first = self.operands.len() as u32;
                    self.operands.extend_from_slice(&old.1[span(&data.operands)]);
                    self.instructions.push(InstructionData {
                        operands: first..self.operands.len() as u32,
                        ..*data
                    });
                }
                after.iter().for_each(|new| self.push_new(new.opcode, &new.operands, location));
            }
            let id = block.id;
            self.blocks.push(BlockData {
                instructions: start as u32..self.instructions.len() as u32,
                ..block
            });
            if !splits.is_empty() {
                self.redirect_last_block(&edits.splits);
            }
            let leaving = splits[splits.partition_point(|split| split.0 < id)..].iter();
            for &(_, new, to) in leaving.take_while(|split| split.0 == id) {
                self.push_jump_block(new, jump, to, location);
            }
        }
        self.classes.extend(edits.classes);
        self.forget_control_flow();
        Ok(())
    }

    fn push_new(&mut self, opcode: Opcode, given: &[Operand], location: u32) {
        let (target, first) = (self.target, self.operands.len());
        let is_late =
            |operand: &&Operand| operand.is_implicit() && !matches!(operand, Operand::Preserved(_));
        self.operands.extend(given.iter().filter(|operand| !is_late(operand)));
        if let Some(info) = target.instruction_info(opcode) {
            let kinds =
                info.results.iter().chain(info.operands).filter(|kind| kind.implicit().is_none());
            for (kind, operand) in kinds.zip(&mut self.operands[first..]) {
                if let (&OperandInfo::Immediate(field), Operand::Immediate(number)) =
                    (kind, operand)
                {
                    *number = number.in_field(target, field);
                }
            }
            // The operands of an old instruction have these already.
            let is_given = given.iter().any(|operand| is_late(&operand))
                && self.has_declared_implicit(opcode, given);
            if !is_given {
                self.operands.extend(
                    info.unnamed[1]
                        .iter()
                        .map(|&(register, role)| Operand::Physical(register, role)),
                );
            }
        }
        self.operands.extend(given.iter().filter(is_late));
        let operands = first as u32..self.operands.len() as u32;
        self.instructions.push(InstructionData {
            opcode,
            rule: NO_RULE,
            operands,
            access: u32::MAX,
            location,
        });
    }

    /// Whether the implicit ones among these operands start with those that are declared.
    pub(super) fn has_declared_implicit(&self, opcode: Opcode, operands: &[Operand]) -> bool {
        let mut given =
            operands.iter().filter(|operand| operand.is_implicit() && operand.physical().is_some());
        let mut agrees = true;
        self.target.instruction_info(opcode).inspect(|info| {
            info.unnamed[1].iter().for_each(|&(register, role)| {
                let unread = (role == Role::ImplicitDef).then_some(Role::Clobber);
                agrees &= matches!(given.next(), Some(&Operand::Physical(named, how)) if named == register && (how == role || Some(how) == unread));
            })
        });
        agrees
    }

    fn push_jump_block(&mut self, id: Block, jump: Opcode, to: Block, location: u32) {
        let (instruction, edge) = (self.instructions.len() as u32, self.successors.len() as u32);
        self.push_new(jump, &[Operand::Block(to)], location);
        self.successors.push(Successor { block: to, probability: Successor::CERTAIN });
        let (instructions, successors) = (instruction..instruction + 1, edge..edge + 1);
        self.blocks.push(BlockData { id, instructions, successors, address_taken: false });
    }

    /// Leads its edges, and those that its phis name, through the blocks that they get.
    fn redirect_last_block(&mut self, splits: &HashMap<(Block, Block), Block>) {
        let Some(block) = self.blocks.last() else { return };
        let redirect = |to: &mut Block| *to = splits.get(&(block.id, *to)).copied().unwrap_or(*to);
        self.successors[span(&block.successors)]
            .iter_mut()
            .for_each(|edge| redirect(&mut edge.block));
        for instruction in &self.instructions[span(&block.instructions)] {
            for operand in &mut self.operands[span(&instruction.operands)] {
                match operand {
                    Operand::Block(from) if instruction.opcode == Opcode::PHI => {
                        *from = splits.get(&(*from, block.id)).copied().unwrap_or(*from)
                    }
                    Operand::Block(to) => redirect(to),
                    &mut Operand::Symbol { symbol: Symbol::JumpTable(table), .. } => {
                        self.frame.jump_tables[table as usize].iter_mut().for_each(redirect)
                    }
                    _ => {}
                }
            }
        }
    }

    /// An instruction that takes only a block, and jumps there.
    fn jump_opcode(&self) -> Result<Opcode, Error> {
        let is_plain = |&opcode: &Opcode| {
            self.target.instruction_info(opcode).is_some_and(|info| {
                info.kind == InstructionKind::Jump
                    && info.results.is_empty()
                    && info.operands == [OperandInfo::Label]
            })
        };
        self.target.opcodes().find(is_plain).ok_or_else(|| {
            let message =
                format!("{} has no jump whose only operand is a block", self.target.name());
            Error::new(ErrorKind::Unsupported, message)
        })
    }

    fn check_edits(&self, edits: &Edits) -> Result<(), Error> {
        let mut anchors =
            edits.added.iter().map(|added| added.beside).chain(edits.removed.iter().copied());
        let first_block = self.blocks.iter().map(|block| block.id.0 + 1).max().unwrap_or(0);
        if (edits.sizes, edits.first_block)
            != ((self.classes.len(), self.instructions.len()), first_block)
            || anchors.any(|id| id.index() >= self.instructions.len())
        {
            return Err(misuse("the edits are for another function, or for this one as it was"));
        }
        let (tables, frame) = (&self.target.tables, &self.frame);
        let exists = |operand: &Operand| match *operand {
            Operand::Def(register) | Operand::Use(register) => {
                register.index() < self.classes.len() + edits.classes.len()
            }
            Operand::Part(register, part) => {
                register.index() < self.classes.len() + edits.classes.len()
                    && part.index() < tables.subregs.len()
            }
            Operand::Physical(register, _) => register.index() < tables.registers.len(),
            Operand::Symbol { symbol: Symbol::JumpTable(index), .. } => {
                (index as usize) < frame.jump_tables.len()
            }
            Operand::Symbol { symbol: Symbol::Library(index), .. } => {
                (index as usize) < frame.library_functions.len()
            }
            Operand::Symbol { symbol: Symbol::Constant(index), .. } => {
                (index as usize) < frame.constants.len()
            }
            Operand::Slot(slot) => slot.index() < frame.objects.len(),
            Operand::Subreg(part) => part.index() < tables.subregs.len(),
            Operand::Preserved(convention) => convention.index() < tables.conventions.len(),
            _ => true,
        };
        let is_known = |added: &Added| {
            added.opcode.instruction().is_none_or(|index| index < tables.instructions.len())
                && added.operands.iter().all(exists)
        };
        if !edits.added.iter().all(is_known)
            || edits.classes.iter().any(|class| class.index() >= tables.classes.len())
        {
            return Err(misuse("an edit names something that this function does not have"));
        }
        self.check_splits(&edits.splits)
    }

    /// An edge can be split if a branch or a jump table names its end.
    fn check_splits(&self, splits: &HashMap<(Block, Block), Block>) -> Result<(), Error> {
        let mut named = HashSet::new();
        for block in self.blocks().filter(|_| !splits.is_empty()) {
            for instruction in block.instructions().filter(|it| it.opcode() != Opcode::PHI) {
                for operand in instruction.operands() {
                    let targets = match operand {
                        Operand::Block(to) => std::slice::from_ref(to),
                        &Operand::Symbol { symbol: Symbol::JumpTable(table), .. } => {
                            &self.frame.jump_tables[table as usize]
                        }
                        _ => &[],
                    };
                    named.extend(targets.iter().map(|&to| (block.id(), to)));
                }
            }
        }
        let Some(&(from, to)) = splits.keys().filter(|edge| !named.contains(edge)).min() else {
            return Ok(());
        };
        let edge = format!("from block{} to block{}", from.index(), to.index());
        Err(
            match self
                .block(from)
                .is_some_and(|block| block.successors().iter().any(|it| it.block == to))
            {
                true => Error::new(
                    ErrorKind::Unsupported,
                    format!(
                        "the edge {edge} is that of a computed jump or of an exception, so it cannot be split"
                    ),
                ),
                false => misuse(format!("there is no edge {edge}")),
            },
        )
    }
}
