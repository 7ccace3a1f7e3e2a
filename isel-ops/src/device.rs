//! What a GPU declares about its address spaces and kernels.

use crate::{Features, Op, Type};

/// The properties of an address space.
#[derive(Clone, Copy, Debug)]
pub struct Space {
    pub number: u16,
    /// An access must be aligned to its size, or to this many bytes if that is less.
    pub align: u32,
    /// That holds only for floats.
    pub aligns_only_floats: bool,
    /// It does not hold for an access of more bytes than this.
    pub widest_aligned: u32,
    /// A rule may read this many aligned bytes around an access, and write back what it read.
    pub granule: u32,
    /// Each work group has its own, and variables in it have absolute addresses.
    pub is_local: bool,
    /// The address space through which its variables are accessed, if it can have any.
    pub variables: Option<u16>,
}

impl Space {
    pub const fn plain(number: u16) -> Space {
        Space {
            number,
            align: 1,
            aligns_only_floats: false,
            widest_aligned: u32::MAX,
            granule: 1,
            is_local: false,
            variables: None,
        }
    }

    /// The alignment that rules can rely on for an access of this type.
    #[inline]
    pub fn alignment_for(self, ty: Type) -> u32 {
        let is_free =
            ty.bytes() > self.widest_aligned || (self.aligns_only_floats && !ty.is_float());
        if is_free { 1 } else { ty.bytes().next_power_of_two().min(self.align) }
    }
}

/// Something that a work item is told about its launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    LocalId,
    GroupId,
    GroupCount,
    GlobalSize,
    LocalSize,
    GlobalOffset,
    Dimensions,
}

impl Quantity {
    pub const NAMED: &[(&str, Quantity)] = &[
        ("local_id", Quantity::LocalId),
        ("group_id", Quantity::GroupId),
        ("group_count", Quantity::GroupCount),
        ("global_size", Quantity::GlobalSize),
        ("local_size", Quantity::LocalSize),
        ("global_offset", Quantity::GlobalOffset),
        ("dimensions", Quantity::Dimensions),
    ];

    pub fn named(name: &str) -> Option<Quantity> {
        Self::NAMED.iter().find(|named| named.0 == name).map(|named| named.1)
    }

    /// How many words it has.
    pub fn words(self) -> u8 {
        if self == Quantity::Dimensions { 1 } else { 3 }
    }
}

/// Where one word of a [`Quantity`] is when a kernel starts.
#[derive(Clone, Copy, Debug)]
pub struct Input {
    pub quantity: Quantity,
    pub dimension: u8,
    pub place: InputPlace,
}

#[derive(Clone, Copy, Debug)]
pub enum InputPlace {
    Register(u16),
    /// Bytes from the start of the argument buffer.
    Buffer(u32),
    /// Bytes from the first word after the arguments.
    AfterArguments(u32),
}

/// Arguments lie in this address space, from this address on.
#[derive(Clone, Copy, Debug)]
pub struct Buffer {
    pub space: u16,
    pub offset: u32,
}

impl Buffer {
    /// The address of the first word after this many bytes of arguments.
    pub fn end(self, argument_bytes: u32) -> u32 {
        self.offset + argument_bytes.next_multiple_of(4)
    }
}

/// What one of a target's own operations has to do with a kernel's launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KernelRole {
    Input(Quantity, u8),
    /// The address of what follows the arguments.
    AfterArguments,
    /// It waits for the whole work group.
    Barrier,
    /// The target's `launch` gives its value.
    Planned,
}

/// A load or store of a tuple, which adjacent ones of its lanes may become.
#[derive(Clone, Copy, Debug)]
pub struct Merge {
    pub op: Op,
    pub ty: Type,
    pub space: u16,
    pub align: u32,
    /// No access moves so far that more lanes than this are live.
    pub max_pressure: u32,
    pub features: Features,
}

/// What one of a target's own operations loads or stores at once: integers that lie side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    /// `LOAD` or `STORE`.
    pub access: Op,
    pub length: usize,
    pub ty: Type,
    pub space: u16,
    pub operation: Op,
}
