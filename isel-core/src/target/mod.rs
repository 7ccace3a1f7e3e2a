//! A machine, as its patterns declare it.

pub(crate) mod convention;
pub(crate) mod device;
pub mod launch;
pub(crate) mod llc;
pub(crate) mod parts;
pub mod records;
mod registers;
pub(crate) mod runtime;
mod signature;
mod subtarget;
pub(crate) mod tables;

pub use isel_ops::Role;
pub(crate) use signature::Passing;
pub use signature::{Convention, Parameter, Signature};
pub use subtarget::Subtarget;

use isel_ops::describe::Description;
use isel_ops::instruction::InstructionKind;
use isel_ops::signature::Signature as Shape;
use isel_ops::{Op, Type};
use std::any::Any;
use std::sync::OnceLock;
use tables::Tables;

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident($number:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(#[doc(hidden)] pub $number);

        impl $name {
            /// Its number, counted from zero among those of its target.
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

handles! {
    /// A register class of a target.
    Class(u16);
    /// A physical register of a target.
    Register(u16);
    /// The least piece of a register file. Registers overlap if they share one.
    RegisterUnit(u16);
    /// A subregister index of a target: a range of bits.
    Subreg(u16);
    /// A way to refer to part of a symbol's address, such as its page.
    Relocation(u8);
    /// An instruction of a target, or one of the generic ones.
    Opcode(u16);
}

impl Opcode {
    /// `result = COPY source`.
    pub const COPY: Opcode = Opcode(0);
    /// `result = PHI value, block, ...`.
    pub const PHI: Opcode = Opcode(1);
    /// `result = IMPLICIT_DEF`: all lanes are undefined.
    pub const IMPLICIT_DEF: Opcode = Opcode(2);
    /// `result = REG_SEQUENCE part, index, ...`: lanes that no part covers are undefined.
    pub const REG_SEQUENCE: Opcode = Opcode(3);
    /// `result = INSERT_SUBREG whole, part, index`.
    pub const INSERT_SUBREG: Opcode = Opcode(4);
    /// `result = SUBREG_TO_REG 0, part, index`, where the instruction that defines `part` declares
    /// that it zeroes the other bits.
    pub const SUBREG_TO_REG: Opcode = Opcode(5);
    /// `results = BARRIER clobbers_memory, operands`: does nothing, but no later pass may know
    /// that. Each result is tied to the register operand in the same position.
    pub const BARRIER: Opcode = Opcode(6);
    /// `result = FREEZE source`: a copy, in which each undefined bit has one value for all uses.
    pub const FREEZE: Opcode = Opcode(7);
    /// `outputs = ASSEMBLY number, inputs`: inline assembly, which only `llc` can finish.
    pub const ASSEMBLY: Opcode = Opcode(8);

    const GENERIC_NAMES: [&str; 9] = [
        "COPY",
        "PHI",
        "IMPLICIT_DEF",
        "REG_SEQUENCE",
        "INSERT_SUBREG",
        "SUBREG_TO_REG",
        "BARRIER",
        "FREEZE",
        "ASSEMBLY",
    ];
    const GENERIC: usize = Self::GENERIC_NAMES.len();

    #[inline]
    pub(crate) fn of_instruction(index: u16) -> Opcode {
        Opcode(index + Self::GENERIC as u16)
    }

    /// Its index among the target's instructions, unless it is generic.
    #[doc(hidden)]
    #[inline]
    pub fn instruction(self) -> Option<usize> {
        self.index().checked_sub(Self::GENERIC)
    }
}

/// A machine: its registers, instructions and compiled rules. `target!` makes one.
pub struct Target {
    pub(crate) tables: Tables,
    description: OnceLock<Description>,
    register_file: OnceLock<registers::RegisterFile>,
    /// The code of its rules, whose type only the rooms above this one know.
    pub(crate) compiled: &'static (dyn Any + Sync),
}

impl Target {
    pub(crate) const fn new(tables: Tables, compiled: &'static (dyn Any + Sync)) -> Target {
        Target { tables, description: OnceLock::new(), register_file: OnceLock::new(), compiled }
    }

    /// Its name, as `--target` takes it.
    pub fn name(&self) -> &'static str {
        self.tables.name
    }

    /// The first components of the target triples that it serves.
    pub fn architectures(&self) -> &'static [&'static str] {
        self.tables.architectures
    }

    /// Whether the most significant byte comes first in memory.
    pub fn is_big_endian(&self) -> bool {
        self.tables.big_endian
    }

    /// The type of addresses in an address space, if the target has that space.
    pub fn pointer_type(&self, space: u16) -> Option<Type> {
        self.tables.pointers.iter().find(|pointer| pointer.0 == space).map(|pointer| pointer.1)
    }

    /// Its CPUs. The first is the default.
    pub fn cpus(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.tables.cpus.iter().map(|cpu| cpu.0)
    }

    /// Its features.
    pub fn features(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.tables.features.iter().map(|feature| feature.0)
    }

    /// The calling convention of this name.
    pub fn convention(&self, name: &str) -> Option<Convention> {
        let index = self.tables.conventions.iter().position(|info| info.names.contains(&name))?;
        Some(Convention(index as u16))
    }

    /// The operation that the target declares for an intrinsic of this name.
    pub fn intrinsic(&self, name: &str) -> Option<Op> {
        // As in LLVM's own descriptions, an underscore may stand for a dot.
        let agrees = |(own, given): (u8, u8)| own == given || (own, given) == (b'_', b'.');
        let is_named =
            |own: &str| own.len() == name.len() && own.bytes().zip(name.bytes()).all(agrees);
        self.own_operation(|info| info.intrinsic.is_some_and(is_named))
    }

    /// The operations that stand for intrinsics, for tools that try them all.
    #[doc(hidden)]
    pub fn intrinsics(&self) -> impl Iterator<Item = (Op, &'static Shape)> + use<> {
        let own = (Op::GENERIC..).map(Op::from_index).zip(self.tables.operations);
        own.filter(|(_, info)| info.intrinsic.is_some()).map(|(op, info)| (op, &info.signature))
    }

    /// The target's own operation of this name.
    pub fn operation(&self, name: &str) -> Option<Op> {
        self.own_operation(|info| info.signature.name == name)
    }

    fn own_operation(&self, test: impl Fn(&tables::OperationInfo) -> bool) -> Option<Op> {
        let index = self.tables.operations.iter().position(test)?;
        Some(Op::from_index(Op::GENERIC + index))
    }

    /// The name of an instruction.
    #[inline]
    pub fn opcode_name(&self, opcode: Opcode) -> &'static str {
        match opcode.instruction() {
            Some(index) => self.tables.instructions[index].name,
            None => Opcode::GENERIC_NAMES[opcode.index()],
        }
    }

    /// The generic opcodes, and then its own.
    pub fn opcodes(&self) -> impl Iterator<Item = Opcode> {
        let all = (0..(Opcode::GENERIC + self.tables.instructions.len()) as u16).map(Opcode);
        all.filter(|&opcode| self.instruction_info(opcode).is_none_or(|info| !info.is_compound))
    }

    /// The first instruction that has this opcode.
    pub fn opcode(&self, name: &str) -> Option<Opcode> {
        self.opcodes().find(|&opcode| self.opcode_name(opcode) == name)
    }

    /// What an instruction does to control, or that it only moves a value.
    #[inline]
    pub fn instruction_kind(&self, opcode: Opcode) -> InstructionKind {
        match (self.instruction_info(opcode), opcode) {
            (Some(info), _) => info.kind,
            (_, Opcode::COPY) => InstructionKind::Move,
            (_, Opcode::PHI) => InstructionKind::Phi,
            _ => InstructionKind::Ordinary,
        }
    }

    /// `None` for a generic opcode.
    #[inline]
    pub(crate) fn instruction_info(
        &self,
        opcode: Opcode,
    ) -> Option<&'static tables::InstructionInfo> {
        opcode.instruction().map(|index| &self.tables.instructions[index])
    }

    /// The name of a register class, in lower case.
    #[inline]
    pub fn class_name(&self, class: Class) -> &'static str {
        self.tables.classes[class.index()].name
    }

    /// The width of a class's registers.
    pub fn class_bits(&self, class: Class) -> u32 {
        self.tables.classes[class.index()].bits
    }

    /// The name of a physical register.
    #[inline]
    pub fn register_name(&self, register: Register) -> &'static str {
        self.tables.registers[register.index()]
    }

    /// The largest class whose registers are all in both classes.
    #[inline]
    pub fn common_subclass(&self, a: Class, b: Class) -> Option<Class> {
        self.tables.common_subclass[a.index() * self.tables.classes.len() + b.index()]
    }

    /// Its rules and instructions as data, for tools.
    #[doc(hidden)]
    pub fn description(&self) -> &Description {
        self.description.get_or_init(|| Description::decode(self.tables.description))
    }

    #[inline]
    pub(crate) fn signature(&self, op: Op) -> &'static Shape {
        let operations = self.tables.operations;
        op.signature().unwrap_or_else(|| &operations[op.index() - Op::GENERIC].signature)
    }
}

impl std::fmt::Debug for Target {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.name())
    }
}
