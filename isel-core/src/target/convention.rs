//! A calling convention, as `target!` generates it.

use super::{Convention, Register};
use isel_ops::Type;
use isel_ops::convention::Switches;
use isel_ops::device::{Buffer, Input};

/// Registers that overlap. The first row has the narrowest; a row with half as many registers
/// takes two of those with each of its own.
pub type Bank = &'static [(Type, &'static [Register])];

pub struct ConventionInfo {
    pub names: &'static [&'static str],
    pub switches: Switches,
    pub arguments: &'static [Bank],
    pub results: &'static [Bank],
    /// These registers stand for the slots just below `stack_offset`. They take what no bank does.
    pub words: &'static [Register],
    /// Each register of the caller that the callee knows by another name, and that name.
    pub window: &'static [(Register, Register)],
    pub result_address: ResultAddress,
    /// The size and least alignment of an argument on the stack.
    pub slot: u32,
    /// Where the first stack argument lies, from the stack pointer.
    pub stack_offset: u32,
    /// Where `llc`'s frame layout takes it to lie in the callee.
    pub incoming_offset: u32,
    /// A wider scalar passes as the address of a copy.
    pub widest_direct: u32,
    /// The types that cannot pass.
    pub refused: &'static [Type],
    pub preserved: &'static str,
    /// The argument registers among them, which a tail call cannot use.
    pub preserved_arguments: &'static [Register],
    pub va_list: &'static [VaField],
    /// The convention that variadic functions have in place of this one.
    pub variadic: Option<Convention>,
    pub variadic_prologue: VariadicPrologue,
    /// The banks of `arguments` from this one on are those of `inreg` parameters.
    pub first_inreg: usize,
    /// Where all arguments lie, if not in registers and on the stack.
    pub buffer: Option<Buffer>,
    pub inputs: &'static [Input],
}

/// Where the address of a result in memory passes.
#[derive(Clone, Copy)]
pub enum ResultAddress {
    FirstArgument,
    Register(Register),
    Stack(u32),
}

/// One member of `va_list`. The numbers are indices of argument banks.
#[derive(Clone, Copy)]
pub enum VaField {
    /// The address of the first unnamed argument that is in no bank.
    Stack,
    /// The end of the area where the bank's unnamed registers are saved.
    SavedEnd(u8),
    /// Minus the size of that area, as an `i32`.
    SavedOffset(u8),
    /// How many registers of the bank the named arguments take, as a word.
    Taken(u8),
    /// An area in which each leading bank's registers are saved, from these offsets on.
    Saved(&'static [u32]),
}

pub const fn convention_at(index: u16) -> Convention {
    Convention(index)
}

impl ConventionInfo {
    #[inline]
    pub fn has(&self, switch: Switches) -> bool {
        self.switches.has(switch)
    }

    /// The offset that the first of the `words` stands for.
    #[inline]
    pub(crate) fn first_word(&self) -> i32 {
        self.stack_offset as i32 - (self.words.len() as u32 * self.slot) as i32
    }

    /// The register that stands for the slot around this offset.
    #[inline]
    pub(crate) fn word_at(&self, offset: i32) -> Option<Register> {
        let above = u32::try_from(offset - self.first_word()).ok()?;
        self.words.get((above / self.slot) as usize).copied()
    }

    /// The callee's name for a register of the caller.
    #[inline]
    pub fn in_callee(&self, register: Register) -> Register {
        self.window.iter().find(|pair| pair.0 == register).map_or(register, |pair| pair.1)
    }
}

/// What wraps a variadic function, to make room below its arguments where MIR cannot.
pub struct VariadicPrologue {
    /// Machine code that stands before the function. Without any, nothing wraps it.
    pub code: &'static [u32],
    /// The bytes that it puts below the arguments.
    pub pushed: u32,
    /// Code that all these functions share. The distance to it follows `code`, and counts from the
    /// end of that word.
    pub assembly: Option<&'static str>,
}
