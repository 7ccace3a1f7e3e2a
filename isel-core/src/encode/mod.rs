//! What the Rust in a target's encodings works with.

mod encoder;
mod operand;
pub(crate) mod tables;

pub use encoder::Encoder;
#[doc(hidden)]
pub use encoder::{Destination, Patch};
pub use operand::{Operand, Part};

/// One of a target's ways to put an address into an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fixup(#[doc(hidden)] pub u16);
