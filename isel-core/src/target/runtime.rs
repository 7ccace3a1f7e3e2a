//! What a target's run-time library, its linker and `llc` need besides instructions.

use super::{Convention, Register, Target};
use isel_ops::Op;
use isel_ops::convention::Duty;

pub struct Runtime {
    pub library: &'static [LibraryFunction],
    /// The word at the stack pointer always links to the caller's frame.
    pub has_back_chain: bool,
    /// `llc` cannot align a frame beyond the stack's own alignment.
    pub has_fixed_alignment: bool,
    /// The features that all code needs, and those that none may have.
    pub needs: u64,
    pub excludes: u64,
    /// With one of these features, each access must be aligned to its size.
    pub strict_alignment: u64,
    /// How the triples that it serves end, if that matters.
    pub triple_end: &'static str,
    /// A block may not simply end.
    pub traps_unreachable: bool,
    /// An offset is folded into a symbol if both are multiples of this. With 0, none is.
    pub symbol_step: u32,
    /// `llc` keeps this register only in a function with inline assembly.
    pub pinned: Option<Register>,
    /// Each duty, with the index of an instruction or of one of the target's own operations.
    pub duties: &'static [(Duty, u16)],
    /// The instructions that MIR has in another form than as they are declared.
    pub spellings: &'static [(u16, Spelling)],
    /// The operands that always follow an instruction's explicit ones, as MIR.
    pub endings: &'static [(&'static str, &'static [u16])],
}

/// A library function that has another name or convention than usual.
pub struct LibraryFunction {
    pub usual: &'static str,
    pub name: &'static str,
    pub convention: Convention,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    Plain,
    /// Its first implicit register, such as its flags, is its result.
    RegisterFirst,
    /// That register is its last explicit operand.
    RegisterLast,
    /// Its last operand only serves its meaning.
    WithoutLast,
    /// Inline assembly with this template.
    Assembly(&'static str),
}

impl Runtime {
    pub const USUAL: Runtime = Runtime {
        library: &[],
        has_back_chain: false,
        has_fixed_alignment: false,
        needs: 0,
        excludes: 0,
        strict_alignment: 0,
        triple_end: "",
        traps_unreachable: false,
        symbol_step: 1,
        pinned: None,
        duties: &[],
        spellings: &[],
        endings: &[],
    };

    pub fn with_duty(&self, duty: Duty) -> impl Iterator<Item = u16> {
        self.duties.iter().filter(move |own| own.0 == duty).map(|own| own.1)
    }

    pub(crate) fn operation(&self, duty: Duty) -> Option<Op> {
        self.with_duty(duty).next().map(|own| Op::from_index(Op::GENERIC + own as usize))
    }

    pub(crate) fn function(&self, usual: &str) -> Option<&'static LibraryFunction> {
        self.library.iter().find(|function| function.usual == usual)
    }
}

impl Target {
    /// Whether a node of this operation has a [`Transfer`](crate::graph::Transfer).
    #[inline]
    pub(crate) fn is_transfer(&self, op: Op) -> bool {
        let own = |duty| self.tables.runtime.operation(duty) == Some(op);
        matches!(op, Op::CALL | Op::TAIL_CALL | Op::RET)
            || (op.index() >= Op::GENERIC
                && (own(Duty::CallForResult) || own(Duty::ReturnWithResult)))
    }
}
