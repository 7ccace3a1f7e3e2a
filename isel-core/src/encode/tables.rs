//! What `target!` generates for a target that has encodings.

use super::{Encoder, Part};
use crate::settings::define;
use crate::target::{Class, Register};
use isel_ops::Features;
use isel_ops::native::{FixupInfo, Step};

isel_ops::native_settings!(define);

/// Encodes an instruction or a step, given its explicit results and then its explicit operands.
/// An immediate is one part, which has not been through its `encode` yet.
pub type EncodeFn = fn(&mut Encoder, u16, &[Part]);

pub struct Native {
    pub settings: NativeSettings,
    pub encode: EncodeFn,
    pub fixups: &'static [FixupInfo],
    pub steps: &'static [StepInfo],
    /// For each instruction.
    pub traits: &'static [Traits],
    /// The instructions that can stand in for a copy, a store to the frame and a load from it.
    pub moves: &'static [Template],
    pub spills: &'static [Template],
    pub reloads: &'static [Template],
}

/// Where a function finds its return address.
#[derive(Clone, Copy)]
pub struct ReturnAddress {
    pub register: Register,
    /// A call puts it on the stack, and the register only names it for unwinding.
    pub is_pushed: bool,
}

pub struct StepInfo {
    pub step: Step,
    pub features: Features,
    /// Its number for [`Native::encode`].
    pub index: u16,
    /// The class of each of its registers.
    pub classes: &'static [Class],
    /// The greatest value of its number.
    pub most: i64,
}

/// What follows from an instruction's meaning and attributes. Positions count its explicit results
/// and then its explicit operands.
#[derive(Clone, Copy)]
pub struct Traits {
    pub is_encoded: bool,
    /// It is a copy between classes that share their registers.
    pub is_copy: bool,
    /// Where its flags are not read, its result needs no tie.
    pub is_untied: bool,
    /// The immediate that is added to its stack slot.
    pub displacement: Option<u8>,
    /// Two operands that may change places, if `flip` is applied too.
    pub commutes: Option<(u8, u8)>,
    /// The branch that is taken when this one is not, if `flip` is applied too.
    pub inverse: Option<u16>,
    /// An immediate, and the bits of it that negate a condition.
    pub flip: Option<(u8, u8)>,
}

impl Traits {
    pub const NONE: Traits = Traits {
        is_encoded: false,
        is_copy: false,
        is_untied: false,
        displacement: None,
        commutes: None,
        inverse: None,
        flip: None,
    };
}

/// An instruction with all its operands but those that a move has.
pub struct Template {
    pub instruction: u16,
    pub features: Features,
    /// The class of the register that it writes, and of the one that it reads.
    pub classes: [Class; 2],
    pub operands: &'static [Filling],
}

#[derive(Clone, Copy)]
pub enum Filling {
    To,
    From,
    Base,
    Offset,
    Number(i64),
    Register(Register),
    Absent,
}
