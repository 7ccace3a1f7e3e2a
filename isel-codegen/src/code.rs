//! A compiled function.

use gimli::write::CallFrameInstruction;
use isel_core::encode::{Fixup, Part};
use isel_core::machine::{Exceptions, PooledConstant};
use isel_core::{Block, Subtarget, Symbol};
use std::ops::Range;

/// The machine code of a function, with all that a [`Module`](crate::Module) needs to place it.
pub struct Code {
    pub(crate) subtarget: Subtarget,
    pub(crate) bytes: Vec<u8>,
    pub(crate) align: u32,
    /// In the order of their offsets.
    pub(crate) references: Vec<Reference>,
    pub(crate) constants: Vec<PooledConstant>,
    pub(crate) library_functions: Vec<String>,
    /// The offsets that each jump table leads to.
    pub(crate) tables: Vec<Vec<u32>>,
    /// The offset of each block whose address is taken. They are sorted.
    pub(crate) labels: Vec<(Block, u32)>,
    pub(crate) unwind: Option<Vec<(u32, CallFrameInstruction)>>,
    pub(crate) handlers: Option<Box<Handlers>>,
    pub(crate) trace: Option<Box<Trace>>,
    pub(crate) lines: Vec<(u32, Line)>,
    pub(crate) frame_bytes: u64,
}

/// Where a function's exceptions lead.
pub struct Handlers {
    pub exceptions: Exceptions,
    /// In the order of their offsets.
    pub sites: Vec<CallSite>,
}

pub struct CallSite {
    pub offsets: Range<u32>,
    /// The offset of its landing pad, and that one's chain of actions.
    pub pad: u32,
    pub chain: Option<u32>,
}

/// What a debugger must be told.
#[derive(Default)]
pub struct Trace {
    /// In the order of their offsets. The first prologue has none.
    pub stretches: Vec<Stretch>,
    /// For each stack object.
    pub objects: Vec<FramePlace>,
    /// For each address that is followed, where it is.
    pub stays: Vec<Vec<Stay>>,
}

#[derive(Clone)]
pub struct Stay {
    pub offsets: Range<u32>,
    pub holding: Holding,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holding {
    /// By its number in DWARF.
    Register(u16),
    Frame(FramePlace),
}

/// Code that comes from one location, up to the next stretch.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub offset: u32,
    pub location: u32,
    /// Control may come from elsewhere than the stretch before it.
    pub is_entered: bool,
}

/// An offset from a register that has this number in DWARF, or else from the caller's stack pointer.
pub type FramePlace = (Option<u16>, i64);

/// A place in the code that still needs an address.
#[derive(Clone, Copy)]
pub struct Reference {
    pub offset: u32,
    pub fixup: Fixup,
    pub to: Referent,
    pub addend: i64,
}

#[derive(Clone, Copy)]
pub enum Referent {
    Symbol(Symbol),
    Library(&'static str),
    /// The function's first byte.
    Start,
}

/// A line of the listing.
pub enum Line {
    Label(u32),
    Instruction { name: &'static str, parts: Vec<Part>, origin: &'static str },
}

impl Code {
    /// What it is compiled for.
    pub fn subtarget(&self) -> Subtarget {
        self.subtarget
    }

    /// Its bytes. The fields that hold addresses of other things are still zero.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    #[doc(hidden)]
    pub fn take_trace(&mut self) -> Option<Box<Trace>> {
        self.trace.take()
    }

    /// The size of its frame, without what it allocates at run time.
    pub fn frame_bytes(&self) -> u64 {
        self.frame_bytes
    }
}
