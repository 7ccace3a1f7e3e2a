//! A calling convention, as `target!` generates it.

use super::{Convention, Register};
use crate::settings::define;
use isel_ops::Type;
use isel_ops::convention::Switches;
use isel_ops::device::{Buffer, Input};

/// Registers that overlap. The first row has the narrowest; a row with half as many registers
/// takes two of those with each of its own.
pub type Bank = &'static [(Type, &'static [Register])];

isel_ops::convention_settings!(define);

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
    /// The offset of the bank's first unnamed register within the area of `Saved`, as an `i32`.
    NextOffset(u8),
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
