//! A compiled function.

use gimli::write::CallFrameInstruction;
use isel_core::encode::{Fixup, Part};
use isel_core::machine::PooledConstant;
use isel_core::{Block, Subtarget, Symbol};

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
    pub(crate) lines: Vec<(u32, Line)>,
    pub(crate) frame_bytes: u64,
}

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

    /// The size of its frame, without what it allocates at run time.
    pub fn frame_bytes(&self) -> u64 {
        self.frame_bytes
    }
}
