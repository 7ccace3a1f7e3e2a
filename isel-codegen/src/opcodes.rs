//! What holds of all instructions with one opcode, and of each way to name a physical register.

use crate::brief::{Freedom, Marks};
use crate::registers::Registers;
use isel_core::__private::{
    InstructionInfo, InstructionKind, Native, OperandInfo, Tables, Traits, Writing,
};
use isel_core::machine::Role;
use isel_core::{Opcode, Register};
use smallvec::SmallVec;

const ROLES: [Role; 5] =
    [Role::Use, Role::Def, Role::ImplicitUse, Role::ImplicitDef, Role::Clobber];

pub struct OpcodeFacts {
    /// None for a generic one.
    pub info: Option<&'static InstructionInfo>,
    pub traits: &'static Traits,
    pub kind: InstructionKind,
    pub marks: Marks,
    /// The most that its operands may allow.
    pub freedom: Freedom,
    pub loads: bool,
    /// The number of its explicit results and operands.
    pub explicit: usize,
    /// How each explicit result is written. A tie counts the explicit results and operands.
    pub writing: SmallVec<[Writing; 2]>,
}

impl OpcodeFacts {
    pub fn all(registers: &Registers, native: Option<&'static Native>) -> Vec<OpcodeFacts> {
        let instructions = Tables::of(registers.target).instructions;
        let has_sinks = native.is_some_and(|own| !own.settings.sinks.is_empty());
        let of = |opcode: Opcode| match opcode.instruction() {
            Some(index) => Some(OpcodeFacts::of(
                instructions.get(index)?,
                native.map_or(&Traits::NONE, |own| &own.traits[index]),
                has_sinks,
            )),
            None => Some(OpcodeFacts::generic(opcode, registers.target.instruction_kind(opcode))),
        };
        (0..=u16::MAX).map(Opcode).map_while(of).collect()
    }

    fn generic(opcode: Opcode, kind: InstructionKind) -> OpcodeFacts {
        let freedom = match opcode {
            Opcode::BARRIER | Opcode::ASSEMBLY => Freedom::Effect,
            Opcode::PHI | Opcode::FREEZE => Freedom::Fixed,
            _ => Freedom::Pure,
        };
        OpcodeFacts {
            info: None,
            traits: &Traits::NONE,
            kind,
            marks: Marks::GENERIC,
            freedom,
            loads: false,
            explicit: 0,
            writing: SmallVec::new(),
        }
    }

    fn of(info: &'static InstructionInfo, traits: &'static Traits, has_sinks: bool) -> OpcodeFacts {
        let explicit =
            |kinds: &[OperandInfo]| kinds.iter().filter(|kind| kind.implicit().is_none()).count();
        let results =
            info.results.iter().zip(info.writing).filter(|result| result.0.implicit().is_none());
        let writing: SmallVec<_> = results
            .map(|(_, &writing)| match writing {
                Writing::Tied(operand) => Writing::Tied(
                    (explicit(info.results) + explicit(&info.operands[..operand as usize])) as u16,
                ),
                other => other,
            })
            .collect();
        let (is_plain, is_pure) = (
            matches!(info.kind, InstructionKind::Ordinary | InstructionKind::Move),
            !info.has_effect && !info.loads,
        );
        let mut marks = Marks::empty();
        marks.set(Marks::TERMINATOR, info.kind.is_terminator());
        marks.set(Marks::GENERIC, traits.is_copy);
        marks.set(
            Marks::CONSTRAINED,
            writing.iter().any(|own| !matches!(own, Writing::Late | Writing::Discarded))
                || (has_sinks && is_pure && info.results.len() > 1),
        );
        marks.set(
            Marks::REPEATABLE,
            is_plain
                && !info.has_effect
                && info.unnamed[0].is_empty()
                && matches!(info.results, [OperandInfo::Register(_)]),
        );
        let freedom = match info.writing {
            _ if info.has_effect => Freedom::Effect,
            [Writing::Temporary | Writing::Discarded, ..] => Freedom::Fixed,
            _ if is_plain && writing.len() == 1 => Freedom::Pure,
            _ => Freedom::Fixed,
        };
        let explicit = explicit(info.results) + explicit(info.operands);
        OpcodeFacts {
            info: Some(info),
            traits,
            kind: info.kind,
            marks,
            freedom,
            loads: info.loads,
            explicit,
            writing,
        }
    }
}

/// What an instruction is marked with for naming each register in each role.
pub struct RoleMarks(Vec<[Marks; ROLES.len()]>);

impl RoleMarks {
    pub fn new(registers: &Registers) -> RoleMarks {
        let of = |register: Register, role: Role| {
            let (is_flags, mut marks) = (registers.is_flags(register), Marks::empty());
            marks
                .set(Marks::READS_FLAGS, is_flags && matches!(role, Role::Use | Role::ImplicitUse));
            marks.set(
                Marks::DEFINES_FLAGS,
                is_flags && matches!(role, Role::Def | Role::ImplicitDef),
            );
            marks.set(Marks::CLOBBERS_FLAGS, is_flags && role == Role::Clobber);
            marks.set(
                Marks::PINNED,
                !marks.contains(Marks::CLOBBERS_FLAGS)
                    && (role != Role::Use || !registers.is_constant(register)),
            );
            marks.set(Marks::TAKES_CELLS, registers.cells_of(register) & !registers.reserved != 0);
            marks.set(Marks::KEEPS_IMPLICIT, role == Role::ImplicitDef);
            marks.set(
                Marks::STACK_POINTER,
                Some(register) == Tables::of(registers.target).stack_pointer,
            );
            marks
        };
        RoleMarks(
            registers
                .target
                .registers()
                .map(|register| ROLES.map(|role| of(register, role)))
                .collect(),
        )
    }

    #[inline]
    pub fn of(&self, register: Register, role: Role) -> Marks {
        self.0[register.index()][role as usize]
    }
}
