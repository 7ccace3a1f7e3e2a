//! What each register operand asks of an allocator.

use super::{Instruction, InstructionData, InstructionKind, Operand, VirtualRegister};
use crate::target::tables::OperandInfo;
use crate::target::{Class, Opcode, Register, Role};
use isel_ops::instruction::Writing;
use smallvec::SmallVec;

/// What an instruction asks of one of its register operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Constraint {
    /// Its position among the instruction's [`operands`](Instruction::operands).
    pub operand: usize,
    /// Its value. For a physical register, that is the virtual one which is copied into it before
    /// the instruction, or out of it afterwards, if there is one.
    pub value: Option<VirtualRegister>,
    /// When it is read or written.
    pub usage: RegisterUse,
    /// Where it must be.
    pub location: Location,
}

/// When an instruction reads or writes a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RegisterUse {
    /// It reads it.
    Read,
    /// It writes it once all operands are read, so it may be the register of one of those.
    Write,
    /// It may write it before that, so it must overlap no operand: an early clobber.
    EarlyWrite,
    /// The same, and the value is of no use afterwards.
    Temporary,
    /// It writes it once all operands are read, and the value is of no use afterwards.
    Clobber,
}

/// Where a value must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Location {
    /// In any register of this class.
    Class(Class),
    /// In this register.
    Fixed(Register),
    /// In the same register as the operand at this position.
    Tied(usize),
}

impl Instruction<'_> {
    /// How each result is written, by its position among the operands. So are ties counted.
    pub(super) fn writing(self) -> SmallVec<[(usize, Writing); 4]> {
        let operands = self.operands();
        let defined = operands
            .iter()
            .take_while(|operand| {
                matches!(operand, Operand::Def(_) | Operand::Physical(_, Role::Def))
            })
            .count();
        let Some(info) = self.function.target.instruction_info(self.opcode()) else {
            let tied = |result: usize| match self.opcode() {
                Opcode::INSERT_SUBREG => Writing::Tied(1),
                Opcode::BARRIER => Writing::Tied((defined + 1 + result) as u16),
                _ => Writing::Late,
            };
            return (0..defined).map(|result| (result, tied(result))).collect();
        };
        let (mut explicit, mut implicit) = (
            0..defined,
            (0..operands.len()).filter(
                |&at| matches!(operands[at], Operand::Physical(_, role) if role.is_implicit()),
            ),
        );
        let place = |(result, &writing): (&OperandInfo, &Writing)| {
            let position =
                if result.implicit().is_some() { implicit.next() } else { explicit.next() }?;
            let Writing::Tied(operand) = writing else { return Some((position, writing)) };
            let earlier =
                info.operands[..operand as usize].iter().filter(|kind| kind.implicit().is_none());
            Some((position, Writing::Tied((defined + earlier.count()) as u16)))
        };
        info.results.iter().zip(info.writing).filter_map(place).collect()
    }

    /// The constraint on each register that it names. A call has one for each register in which an
    /// argument or a result passes; besides those, it overwrites all that its
    /// [`Operand::Preserved`] does not keep.
    pub fn constraints(self) -> impl Iterator<Item = Constraint> {
        let writing = self.writing();
        self.operands().iter().enumerate().filter_map(move |(position, &operand)| {
            let written = writing.iter().find(|result| result.0 == position).map(|result| result.1);
            let (value, location, role) = match operand {
                Operand::Def(value) => {
                    (Some(value), Location::Class(self.function.class(value)), Role::Def)
                }
                Operand::Use(value) | Operand::Part(value, _) => {
                    (Some(value), Location::Class(self.function.class(value)), Role::Use)
                }
                Operand::Physical(register, role) => {
                    (self.copied(register, role), Location::Fixed(register), role)
                }
                _ => return None,
            };
            let (usage, location) = match (role, written) {
                (Role::Use | Role::ImplicitUse, _) => (RegisterUse::Read, location),
                (_, Some(Writing::Tied(operand))) => {
                    (RegisterUse::Write, Location::Tied(operand as usize))
                }
                (_, Some(Writing::Early)) => (RegisterUse::EarlyWrite, location),
                (_, Some(Writing::Temporary)) => (RegisterUse::Temporary, location),
                (Role::Clobber, _) | (_, Some(Writing::Discarded)) => {
                    (RegisterUse::Clobber, location)
                }
                _ => (RegisterUse::Write, location),
            };
            Some(Constraint { operand: position, value, usage, location })
        })
    }

    /// The virtual register that is copied into or out of one that it uses implicitly.
    fn copied(self, register: Register, role: Role) -> Option<VirtualRegister> {
        let (function, position) = (self.function, self.id().index());
        let is_fixed =
            |kind: &OperandInfo| matches!(*kind, OperandInfo::Fixed(fixed, _) if fixed == register);
        let info = function.target.instruction_info(self.opcode())?;
        let passes = matches!(
            info.kind,
            InstructionKind::Call | InstructionKind::TailCall | InstructionKind::Return
        ) && !info.implicit.contains(&(register, role));
        (passes || info.operands.iter().chain(info.results).any(is_fixed)).then_some(())?;
        let kind = |data: &InstructionData| function.target.instruction_kind(data.opcode);
        let is_between = |data: &&InstructionData| {
            !kind(data).is_terminator() && kind(data) != InstructionKind::Call
        };
        let names = |data: &&InstructionData| {
            function.operands_of(data).iter().any(|it| it.physical() == Some(register))
        };
        let copy = match role {
            Role::ImplicitUse => {
                function.instructions[..position].iter().rev().take_while(is_between).find(names)
            }
            Role::ImplicitDef => {
                function.instructions[position + 1..].iter().take_while(is_between).find(names)
            }
            _ => None,
        }?;
        match (copy.opcode, role, function.operands_of(copy)) {
            (Opcode::COPY, Role::ImplicitUse, &[_, Operand::Use(value)])
            | (Opcode::COPY, Role::ImplicitDef, &[Operand::Def(value), _]) => Some(value),
            _ => None,
        }
    }
}
