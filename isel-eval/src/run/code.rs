//! The form in which every function runs.

use super::cell::Cell;
use isel_ops::device::Quantity;
use isel_ops::meaning::Operation;
use std::ops::Range;

/// A constant of the function, or a cell of the present call.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    /// Where its bits are.
    pub location: Location,
    pub width: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    Cell(u32),
    Constant(u32),
}

/// A step writes at most the cell `to`.
pub enum Step {
    Compute {
        to: u32,
        operation: Operation,
        operands: [Location; 3],
        count: u8,
    },
    /// Bits that it adds are undefined.
    Resize {
        to: u32,
        from: Location,
        width: u32,
    },
    Slice {
        to: u32,
        from: Location,
        start: u32,
        width: u32,
    },
    Insert {
        to: u32,
        whole: Location,
        start: u32,
        part: Location,
    },
    Freeze {
        to: u32,
        from: Location,
    },
    /// Takes the value that is keyed by the block that ran last.
    Pick {
        to: u32,
        choices: Range<u32>,
    },

    /// Fills `width` bits with zeros above those that it loads.
    Load {
        to: u32,
        space: u16,
        address: Location,
        bits: u32,
        width: u32,
    },
    Store {
        value: Location,
        space: u16,
        address: Location,
        bits: u32,
    },
    CopyBlock {
        address: Location,
        source: Location,
        length: Location,
    },
    FillBlock {
        address: Location,
        byte: Location,
        length: Location,
    },
    /// Makes an object that lasts until the function returns.
    Reserve {
        to: u32,
        size: u64,
        align: u64,
    },
    /// Makes an object by moving the stack pointer down.
    Allocate {
        to: u32,
        size: Location,
        align: u64,
    },
    GetStackPointer {
        to: u32,
    },
    SetStackPointer {
        from: Location,
    },

    Jump {
        block: Location,
    },
    Branch {
        condition: Location,
        block: Location,
    },
    JumpToAddress {
        address: Location,
    },
    Call {
        callee: Location,
        arguments: Range<u32>,
        is_tail: bool,
    },
    Return {
        results: Range<u32>,
    },
    /// Takes what the last call or return passed under this key.
    Receive {
        to: u32,
        key: u32,
        width: u32,
    },
    /// Waits for the other active work items of the wave.
    Wave(super::wave::Meeting),
    /// The work item's number within its wave.
    Lane {
        to: u32,
        width: u32,
    },
    /// What the work item is told about its launch.
    Input {
        to: u32,
        word: (Quantity, u8),
    },
    /// Waits for the other work items of the group.
    Barrier,
    Fail {
        message: Box<str>,
    },
}

/// Where a block's steps start, and how many instructions or nodes they stand for.
#[derive(Clone, Copy)]
pub struct Entrance {
    pub start: u32,
    pub cost: u32,
}

#[derive(Default)]
pub struct Code {
    /// The function starts at the first.
    pub steps: Vec<Step>,
    /// For each step, the name of the instruction or operation that it comes from.
    pub origins: Vec<&'static str>,
    pub constants: Vec<Cell>,
    /// Lists of values with their keys: a position or a register, or for a phi a block.
    pub keyed: Vec<(u32, Location)>,
    pub blocks: Vec<Option<Entrance>>,
    pub cells: u32,
}

impl Code {
    #[inline]
    pub fn list(&self, range: &Range<u32>) -> &[(u32, Location)] {
        &self.keyed[range.start as usize..range.end as usize]
    }
}
