//! One function, as a compact list of instructions. Its buffers serve function after function.

use crate::error::Offset;
use crate::intrinsic::Intrinsic;
use crate::read::{FunctionFlags, Parameter, Stated};
use crate::types::{Layout, Ty};
use isel_core::{Cond, Const, Flags, Op, Ordering};
use std::ops::Range;

/// An index into [`Body::locals`]. The parameters come first.
pub type LocalId = u32;

/// Stands for no local, block or list entry.
pub const NONE: u32 = u32::MAX;

#[inline]
pub fn span(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

#[derive(Default)]
pub struct Body<'a> {
    pub blocks: Vec<BasicBlock>,
    pub instructions: Vec<Instruction>,
    pub operands: Vec<Operand>,
    pub locals: Vec<Local>,
    pub constants: Vec<Constant>,
    /// The operands of `constants`.
    pub constant_operands: Vec<Operand>,
    pub calls: Vec<Call<'a>>,
    /// How each argument of `calls` is passed.
    pub arguments: Vec<Parameter>,
    /// The flags of all that it calls, together.
    pub callee_flags: FunctionFlags,
    /// In the order of the text.
    pub lifetimes: Vec<Lifetime>,
    pub assemblies: Vec<InlineAssembly>,
    /// Where each instruction with a `!dbg` starts, and where that names its node.
    pub locations: Vec<(Offset, Offset)>,
    pub variables: Vec<VariableRecord>,
}

impl Body<'_> {
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.instructions.clear();
        self.operands.clear();
        self.locals.clear();
        self.constants.clear();
        self.constant_operands.clear();
        self.calls.clear();
        self.arguments.clear();
        self.lifetimes.clear();
        self.assemblies.clear();
        self.locations.clear();
        self.variables.clear();
        self.callee_flags = FunctionFlags::empty();
    }

    #[inline]
    pub fn operands_of(&self, instruction: &Instruction) -> &[Operand] {
        &self.operands[span(&instruction.operands)]
    }

    #[inline]
    pub fn phis(&self, block: u32) -> &[Instruction] {
        let block = &self.blocks[block as usize];
        &self.instructions[block.start as usize..block.after_phis as usize]
    }

    /// The instructions after the phis. The last is the terminator.
    #[inline]
    pub fn code(&self, block: u32) -> &[Instruction] {
        let block = &self.blocks[block as usize];
        &self.instructions[block.after_phis as usize..block.end as usize]
    }

    /// Where the instruction that starts at `at` names its location in the source, if it does.
    pub fn location_of(&self, at: Offset) -> Option<Offset> {
        self.locations
            .binary_search_by_key(&at, |own| own.0)
            .ok()
            .map(|index| self.locations[index].1)
    }

    /// The block that a label names, or [`NONE`].
    #[inline]
    pub fn block_of(&self, label: &Operand) -> u32 {
        match label.source {
            Source::Local(id) => self.locals[id as usize].block,
            _ => NONE,
        }
    }
}

/// Indices into [`Body::instructions`].
pub struct BasicBlock {
    pub start: u32,
    pub after_phis: u32,
    pub end: u32,
    /// Its index among the module's block addresses, or [`NONE`].
    pub address: u32,
}

/// A call of `llvm.lifetime.start` or `llvm.lifetime.end`.
#[derive(Clone, Copy)]
pub struct Lifetime {
    pub block: u32,
    pub object: LocalId,
    pub starts: bool,
}

/// Its first two fields say where its strings are.
pub struct InlineAssembly {
    pub template: Offset,
    pub constraints: Offset,
    /// Its first entry in [`Body::arguments`].
    pub arguments: u32,
    /// The bits that MIR has for the words before its template.
    pub properties: u32,
}

/// What a debugger is told of a variable. The offsets are where nodes are named.
pub struct VariableRecord {
    /// Where it lies for all its life, if that is known.
    pub address: Option<LocalId>,
    pub variable: Offset,
    pub expression: Offset,
    pub location: Option<Offset>,
}

/// A value or a label.
pub struct Local {
    pub ty: Ty,
    /// For a label, its block.
    pub block: u32,
    pub first_mention: Offset,
    pub is_defined: bool,
}

pub struct Instruction {
    pub at: Offset,
    pub result: LocalId,
    pub ty: Ty,
    pub operands: Range<u32>,
    pub kind: Kind,
}

/// What an instruction does. Its operands, labels included, are in the order of the text.
#[derive(Clone, Copy)]
pub enum Kind {
    /// A hint that becomes nothing. It is not kept.
    Hint,
    Arithmetic(Op, Flags),
    Compare(Cond),
    /// `fcmp true` or `fcmp false`.
    Truth(bool),
    Convert(Op),
    /// Between a pointer and an integer of any width.
    Resize,
    /// `addrspacecast`.
    SpaceCast,
    Select,
    Freeze,
    Phi,
    /// `getelementptr`: a base, then pairs of an index and its scale, and this constant offset.
    /// The flags hold for each sum.
    Address(i64, Flags),
    /// `va_arg`.
    NextUnnamed,
    /// `extractvalue`, from this leaf on.
    Extract(u32),
    /// `insertvalue`, from this leaf on.
    Insert(u32),
    /// `extractelement`, or with three operands `insertelement`.
    Lane,
    Shuffle,
    /// Its operand is the number of elements.
    Alloca(Allocation),
    Load(Memory),
    Store(Memory),
    Update(Update, Memory),
    CompareExchange(Memory),
    Fence(Ordering),
    /// A fence within one thread, which only binds the compiler.
    SignalFence,
    /// An index into [`Body::calls`]. The first operand is the callee.
    Call(u32),
    /// An index into [`Body::assemblies`].
    Assembly(u32),
    LandingPad {
        cleans_up: bool,
    },
    /// The labels of the call before it, unless that was a hint: for its return, and for unwinding.
    Invoke {
        has_call: bool,
    },
    /// The labels of the assembly before it: for its end, and those that it may jump to.
    AssemblyBranch,
    Jump,
    Branch(Option<(u32, u32)>),
    Switch,
    JumpIndirect,
    Return,
    Resume,
    Unreachable,
}

impl Kind {
    pub fn is_terminator(self) -> bool {
        use Kind::*;
        matches!(
            self,
            Jump | Branch(_)
                | Switch
                | JumpIndirect
                | Return
                | Resume
                | Unreachable
                | Invoke { .. }
                | AssemblyBranch
        )
    }
}

#[derive(Clone, Copy)]
pub struct Allocation {
    pub element_size: u64,
    pub align: u32,
    pub has_array: bool,
    pub has_byte_array: bool,
}

impl Allocation {
    pub fn new(element: Layout, align: Option<u32>) -> Allocation {
        let Layout { size, has_array, has_byte_array, .. } = element;
        let align = align.unwrap_or(element.align as u32);
        Allocation { element_size: size, align, has_array, has_byte_array }
    }
}

#[derive(Clone, Copy)]
pub struct Memory {
    pub align: u32,
    pub space: u16,
    pub ordering: Ordering,
    pub volatile: bool,
}

/// The operation of an `atomicrmw`.
#[derive(Clone, Copy)]
pub enum Update {
    /// One that the core has as an atomic operation.
    Native(Op),
    /// An arithmetic operation on the old value and the operand.
    Arithmetic(Op),
    IncrementWrapping,
    DecrementWrapping,
    SubtractIfFits,
}

pub struct Call<'a> {
    pub convention: &'a [u8],
    /// The intrinsic that it calls, and its name.
    pub intrinsic: Option<(Intrinsic, &'a [u8])>,
    pub tail: Tail,
    pub result: Parameter,
    /// Its part of [`Body::arguments`].
    pub arguments: Range<u32>,
    /// For a variadic callee, the number of named parameters.
    pub named: Option<usize>,
    /// It passes on the unnamed arguments of its function.
    pub forwards_unnamed: bool,
    pub math: Flags,
    pub flags: FunctionFlags,
    pub trap_function: Option<Stated>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tail {
    Forbidden,
    Allowed,
    Required,
}

#[derive(Clone, Copy)]
pub struct Operand {
    pub ty: Ty,
    pub source: Source,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Local(LocalId),
    /// An integer or null pointer, extended with its sign.
    Int(i64),
    /// An index into the module's symbols.
    Global(u32),
    /// An index into the module's block addresses.
    BlockAddress(u32),
    Undefined,
    Zero,
    /// An index into [`Body::constants`].
    Constant(u32),
}

pub enum Constant {
    WideInt(Vec<u64>),
    Float(u128),
    /// `c"..."`, and where its quote is.
    Text(Offset),
    Aggregate(Range<u32>),
    Expression(Kind, Range<u32>),
}

/// The number of elements of an `alloca` that has a fixed place in the frame.
pub fn static_count(count: &Operand, in_entry: bool) -> Option<u64> {
    match (count.ty, count.source) {
        (Ty::Scalar(ty), Source::Int(count)) if in_entry => {
            Some(Const::new(count, ty.bits().min(64)).unsigned())
        }
        _ => None,
    }
}

/// Whether a constraint of inline assembly only says that flags may change.
pub fn is_flag_clobber(constraint: &[u8]) -> bool {
    matches!(constraint, b"~{cc}" | b"~{nzcv}" | b"~{flags}" | b"~{fpsr}" | b"~{dirflag}")
}
