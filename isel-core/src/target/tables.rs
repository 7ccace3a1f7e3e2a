//! The static data that `target!` generates.

use super::convention::ConventionInfo;
use super::device::Device;
use super::llc::Llc;
use super::runtime::Runtime;
use super::{Class, Register, Role, Subreg, Target};
use crate::guard::hook::{Argument, Hook};
use isel_ops::describe::Steps;
use isel_ops::device::{KernelRole, Merge};
use isel_ops::instruction::{InstructionKind, Writing};
use isel_ops::jump_table::JumpTables;
use isel_ops::platform::Platform;
use isel_ops::signature::Signature;
use isel_ops::{Const, Features, Op, Type};

#[derive(Clone, Copy)]
pub struct Tables {
    pub name: &'static str,
    /// First components of the triples that it serves.
    pub architectures: &'static [&'static str],
    pub big_endian: bool,
    pub pointers: &'static [(u16, Type)],
    pub boolean: Type,
    pub stack_pointer: Option<Register>,
    pub stack_align: u32,
    /// A function has the first kind whose features it has.
    pub jump_tables: &'static [JumpTables],
    pub device: Device,
    /// Each feature's name, and its bit together with those of the features that it implies.
    pub features: &'static [(&'static str, Features)],
    pub cpus: &'static [(&'static str, Features)],
    pub registers: &'static [&'static str],
    pub physical: Physical,
    pub subregs: &'static [SubregInfo],
    pub classes: &'static [ClassInfo],
    /// For each pair of classes, the largest class within both.
    pub common_subclass: &'static [Option<Class>],
    pub homes: &'static [Home],
    pub merges: &'static [Merge],
    pub fields: &'static [FieldInfo],
    pub instructions: &'static [InstructionInfo],
    pub operations: &'static [OperationInfo],
    pub conventions: &'static [ConventionInfo],
    pub runtime: Runtime,
    pub llc: Llc,
    pub platform: Option<Platform>,
    /// An encoded `isel_ops::describe::Description`. Selection never reads it.
    pub description: &'static [u8],
    /// The guards and transforms of each set of patterns, for the description.
    pub hooks: &'static [&'static [Option<Hook>]],
    /// The text of each set but the shared one, for the description.
    pub sources: &'static [SetSource],
}

pub struct SetSource {
    pub first_line: usize,
    pub text: &'static str,
}

impl Tables {
    /// Stands in for a target whose patterns have errors, so that they cause no further ones.
    pub const EMPTY: Tables = Tables {
        name: "",
        architectures: &[],
        big_endian: false,
        pointers: &[],
        boolean: Type::I1,
        stack_pointer: None,
        stack_align: 1,
        jump_tables: &[],
        device: Device::DEFAULT,
        features: &[],
        cpus: &[],
        registers: &[],
        physical: Physical { parts: &[], numbers: &[], reserved: &[], order: &[], constants: &[] },
        subregs: &[],
        classes: &[],
        common_subclass: &[],
        homes: &[],
        merges: &[],
        fields: &[],
        instructions: &[],
        operations: &[],
        conventions: &[],
        runtime: Runtime::DEFAULT,
        llc: Llc::EMPTY,
        platform: None,
        description: &[],
        hooks: &[],
        sources: &[],
    };

    pub fn of(target: &Target) -> &Tables {
        &target.tables
    }
}

/// What is declared of registers, by their indices.
#[derive(Clone, Copy)]
pub struct Physical {
    /// A register, the start and the end of some of its bits, and the register that those are.
    /// They are sorted by the whole, and a tuple's first member comes first.
    pub parts: &'static [[u16; 4]],
    /// Sorted. They include those that follow from the declared ones.
    pub numbers: &'static [(u16, u16)],
    pub reserved: &'static [(Features, &'static [u16])],
    pub order: &'static [u16],
    /// Those that always read as the same number.
    pub constants: &'static [u16],
}

pub struct SubregInfo {
    pub name: &'static str,
    pub start: u32,
    pub end: u32,
}

pub struct ClassInfo {
    pub name: &'static str,
    pub bits: u32,
    /// Those that are declared, then those that follow from them.
    pub parts: &'static [(Subreg, Class)],
    /// LLVM knows the indices of this many leading parts. No other stands in a machine function.
    pub named: usize,
    /// Empty if they are not listed.
    pub registers: &'static [Register],
    /// The class of its members, if it is a tuple.
    pub member: Option<Class>,
    /// The first class of like divergence that is linked to it by shared registers or parts.
    pub file: Class,
    /// How many registers of that file each of its own takes up.
    pub lanes: u32,
    pub is_divergent: bool,
}

/// Where values of a type live, given these features.
pub struct Home {
    pub ty: Type,
    pub features: Features,
    pub uniform: Class,
    pub divergent: Class,
    /// It is a vector, and each lane is a register of the class that holds such a value.
    pub is_tuple: bool,
}

/// A kind of immediate operand.
pub struct FieldInfo {
    pub ty: Type,
    pub range: Option<Steps>,
    pub predicate: Option<Hook>,
    /// One function for each operand that the value is written as; none if it stands as it is.
    pub encode: &'static [Hook],
}

impl FieldInfo {
    /// Whether a number is one of this kind.
    #[inline]
    pub fn holds(&self, value: i64) -> bool {
        let constant = Const::new(value, self.ty.bits());
        constant.signed() == value
            && self.range.is_none_or(|range| range.contains(value))
            && self.predicate.is_none_or(|accepts| accepts(&[Argument::Const(constant)]) != 0)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OperandInfo {
    Register(Class),
    /// A register, or a stack slot in its place.
    Base(Class),
    Immediate(u16),
    Label,
    Flags(Register),
    /// This one register, which holds a value of that class.
    Fixed(Register, Class),
}

impl OperandInfo {
    /// The register of an operand that instructions list among their implicit ones.
    #[inline]
    pub fn implicit(self) -> Option<Register> {
        match self {
            OperandInfo::Flags(register) | OperandInfo::Fixed(register, _) => Some(register),
            _ => None,
        }
    }
}

pub struct InstructionInfo {
    pub name: &'static str,
    /// Only `Register`, `Fixed` and `Flags`.
    pub results: &'static [OperandInfo],
    /// For each result.
    pub writing: &'static [Writing],
    /// An operand of several parts is listed as those.
    pub operands: &'static [OperandInfo],
    pub implicit: &'static [(Register, Role)],
    /// All its implicit operands, in the order in which a function has them: if nothing reads the flags that it sets, and if something does.
    pub unnamed: [&'static [(Register, Role)]; 2],
    pub accesses_memory: bool,
    /// It does more than to read memory and give results.
    pub has_effect: bool,
    /// It divides, or nothing says what it does to its operands.
    pub may_trap: bool,
    pub is_float: bool,
    pub kind: InstructionKind,
    /// The class of which it zeroes the rest when it writes its first result.
    pub zeroes: Option<Class>,
    /// The operation on its first result whose flags it leaves.
    pub flags: Option<Op>,
    /// It loads, whatever else it does.
    pub loads: bool,
    pub has_fixed_operands: bool,
    /// It only describes the parts of an operand, and stands in no function.
    pub is_compound: bool,
}

pub struct OperationInfo {
    pub signature: Signature,
    pub intrinsic: Option<&'static str>,
    /// The numbers of the features without which the builder refuses it.
    pub needs: &'static [u16],
    pub kernel: Option<KernelRole>,
    pub wave: Option<isel_ops::wave::WaveRole>,
    /// A bit for each operand that must be the same in all work items.
    pub uniform_operands: u64,
}

impl OperationInfo {
    pub const fn named(mut self, name: &'static str, intrinsic: Option<&'static str>) -> Self {
        (self.signature.name, self.intrinsic) = (name, intrinsic);
        self
    }
}
