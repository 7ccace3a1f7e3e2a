//! The static data that `target!` generates.

use super::convention::ConventionInfo;
use super::device::Device;
use super::llc::Llc;
use super::runtime::Runtime;
use super::{Class, Register, Role, Subreg, Target};
use crate::guard::hook::Hook;
use isel_ops::device::{KernelRole, Merge};
use isel_ops::jump_table::JumpTables;
use isel_ops::platform::Platform;
use isel_ops::signature::Signature;
use isel_ops::{Features, Type};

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
    pub tuple: Option<TupleInfo>,
    /// The first class of like divergence that is linked to it by shared registers or parts.
    pub file: Class,
    /// How many registers of that file each of its own takes up.
    pub lanes: u32,
    pub is_divergent: bool,
}

/// Member `k` of register `n` is number `n * align + k * stride` in the list of `member`.
#[derive(Clone, Copy)]
pub struct TupleInfo {
    pub member: Class,
    pub align: usize,
    pub stride: usize,
    /// The first member has the highest bits.
    pub high_first: bool,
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
    /// One function for each operand that the value is written as; none if it stands as it is.
    pub encode: &'static [Hook],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OperandInfo {
    Register(Class),
    /// A register, or a stack slot in its place.
    Base(Class),
    Immediate(u16),
    Label,
    Flags(Register),
}

pub struct InstructionInfo {
    pub name: &'static str,
    /// Only `Register` and `Flags`.
    pub results: &'static [OperandInfo],
    pub operands: &'static [OperandInfo],
    pub implicit: &'static [(Register, Role)],
    pub accesses_memory: bool,
    /// It does more than to read memory and give results.
    pub has_effect: bool,
    pub is_float: bool,
    pub is_terminator: bool,
}

pub struct OperationInfo {
    pub signature: Signature,
    pub intrinsic: Option<&'static str>,
    pub kernel: Option<KernelRole>,
    pub wave: Option<isel_ops::wave::WaveRole>,
    /// A bit for each operand that must be the same in all work items.
    pub uniform_operands: u64,
}
