//! What a function asks of the back half, besides its instructions.

use isel_core::Register;
use isel_core::machine::VirtualRegister;

/// When a function links its frame into the chain of frame pointers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FramePointer {
    /// Only if its frame cannot do without. Otherwise the register may hold any value.
    #[default]
    IfNeeded,
    /// The same, but the register never holds anything else.
    Reserved,
    /// If it makes calls. The register never holds anything else.
    IfCalling,
    /// Always.
    Always,
}

/// How a function is compiled.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FunctionOptions {
    /// When it has a frame pointer.
    pub frame_pointer: FramePointer,
    /// What the stack pointer is made a multiple of, whatever it was in the caller.
    pub realign: Option<u32>,
    /// The size of the stack's guard area. A larger frame is touched at steps of this size.
    pub probe: Option<u32>,
    /// It calls something that can return a second time, as `setjmp` does.
    pub returns_twice: bool,
    /// It gets an unwind table. This is the default.
    pub unwinds: bool,
    /// It starts with a landing pad, where the features ask for those. This is the default.
    pub has_landing_pad: bool,
    /// No space is spent on alignment that only makes it faster.
    pub is_small: bool,
    /// Its instructions and blocks stay in the order in which they were built, as suits a debugger.
    pub keeps_order: bool,
    /// Its code comes with a [`Trace`](crate::__private::Trace).
    #[doc(hidden)]
    pub is_traced: bool,
    /// The addresses that the trace follows.
    #[doc(hidden)]
    pub followed: Vec<Origin>,
    /// Runs the checker of register allocation.
    pub verify: bool,
    /// Keeps what [`Module::listing`](crate::Module::listing) shows.
    pub listing: bool,
    /// For measuring what that one buys.
    #[doc(hidden)]
    pub skipped: Option<Pass>,
}

/// Where an address comes from.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum Origin {
    Argument(Register),
    Result(VirtualRegister),
    Unknown,
}

/// An improvement that the code is right without.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Pass {
    Share,
    Hoist,
    Sink,
    Pressure,
    Order,
    Pair,
    Compares,
    Wrap,
    Place,
    Dispatch,
    Returns,
}

impl FunctionOptions {
    #[inline]
    pub(crate) fn runs(&self, pass: Pass) -> bool {
        self.skipped != Some(pass) && !self.keeps_order
    }
}

impl Default for FunctionOptions {
    fn default() -> FunctionOptions {
        FunctionOptions {
            frame_pointer: FramePointer::IfNeeded,
            realign: None,
            probe: None,
            returns_twice: false,
            unwinds: true,
            has_landing_pad: true,
            is_small: false,
            keeps_order: false,
            is_traced: false,
            followed: Vec::new(),
            verify: false,
            listing: false,
            skipped: None,
        }
    }
}
