//! What a function owns besides its instructions.

use crate::cfg::Block;
use crate::target::{Convention, Register};
use isel_ops::Type;
use std::collections::HashMap;

/// An object in a function's stack frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StackSlot(pub(crate) u32);

impl StackSlot {
    /// Its index in [`stack_objects`](crate::machine::MachineFunction::stack_objects).
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An object in a stack frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StackObject {
    /// Its size in bytes.
    pub size: u64,
    /// Its alignment in bytes.
    pub align: u64,
    /// Who decides where it lies.
    pub placement: Placement,
}

/// Where a [`StackObject`] lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Placement {
    /// Wherever frame layout puts it.
    Local,
    /// In registers that the target addresses like memory.
    Fixed {
        /// Its address in the address space of the stack.
        address: u32,
    },
    /// It only records that the function moves the stack pointer at run time.
    Dynamic,
    /// Among the incoming arguments.
    Argument {
        /// Bytes from the caller's stack pointer.
        offset: i32,
        /// The function never writes it.
        immutable: bool,
    },
}

/// A constant in memory, aligned to its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct PooledConstant {
    /// The type of its first use. Others of that width may share it.
    pub ty: Type,
    /// Its bits, up to the first 128.
    pub bits: u128,
    /// Each further 128.
    pub high_bits: [u128; 7],
}

impl PooledConstant {
    pub(crate) const MAX_BITS: u32 = 1024;

    pub(crate) fn new(ty: Type, bits: u128) -> PooledConstant {
        PooledConstant { ty, bits, high_bits: [0; 7] }
    }

    /// Its bits in runs of 128, from the lowest up.
    pub fn runs(self) -> impl DoubleEndedIterator<Item = u128> {
        [self.bits].into_iter().chain(self.high_bits)
    }

    /// Sets bits from bit `start` on. They must lie in one run.
    pub(crate) fn with_bits(mut self, start: u32, bits: u64) -> PooledConstant {
        let higher = (start / u128::BITS).checked_sub(1);
        let run = higher.map_or(&mut self.bits, |index| &mut self.high_bits[index as usize]);
        *run |= (bits as u128) << (start % u128::BITS);
        self
    }

    /// The bits from bit `start` to the end of its run.
    pub(crate) fn bits_from(self, start: u32) -> u128 {
        self.runs().nth((start / u128::BITS) as usize).unwrap_or(0) >> (start % u128::BITS)
    }
}

/// How a function that takes its arguments from a buffer is launched.
#[derive(Clone, Copy, Debug)]
pub struct KernelFrame {
    /// An index into the target's conventions.
    pub convention: usize,
    pub argument_bytes: u32,
}

/// The types of a function whose values pass by position.
#[derive(Clone, Debug, Default)]
pub struct Positions {
    pub parameters: Vec<Type>,
    pub result: Option<Type>,
}

#[derive(Clone, Default)]
pub(crate) struct Frame {
    pub convention: Convention,
    pub is_variadic: bool,
    pub positions: Option<Positions>,
    pub objects: Vec<StackObject>,
    /// The slot of a stack protector, which must lie above all others.
    pub guard: Option<StackSlot>,
    /// The `scratch` of each rule that has asked for one.
    scratches: Vec<(u32, StackSlot)>,
    pub constants: Vec<PooledConstant>,
    constant_index: HashMap<(u32, u128, [u128; 7]), u32>,
    pub jump_tables: Vec<Vec<Block>>,
    pub library_functions: Vec<String>,
    pub live_ins: Vec<Register>,
    pub has_calls: bool,
    pub has_tail_calls: bool,
    pub is_address_taken: bool,
    pub exceptions: Option<Box<super::Exceptions>>,
    pub assemblies: Vec<super::Assembly>,
    pub kernel: Option<KernelFrame>,
    pub records: Vec<crate::target::records::RecordUse>,
    pub launch: Option<std::sync::Arc<crate::target::launch::Launch>>,
}

impl Frame {
    pub fn clear(&mut self) {
        *self = Frame::default();
    }

    /// The address after the last object, if objects have fixed addresses.
    pub fn fixed_end(&self) -> Option<u64> {
        let last = self.objects.last()?;
        match last.placement {
            Placement::Fixed { address } => Some(address as u64 + last.size),
            _ => None,
        }
    }

    /// Constants of one width and the same bits share an entry, whatever their types.
    pub fn pool_constant(&mut self, constant: PooledConstant) -> u32 {
        let width = constant.ty.bits();
        let bits = constant.bits & u128::MAX >> 128u32.saturating_sub(width);
        let constant = PooledConstant { bits, ..constant };
        *self.constant_index.entry((width, bits, constant.high_bits)).or_insert_with(|| {
            self.constants.push(constant);
            self.constants.len() as u32 - 1
        })
    }

    /// Rules share no slot, since one may be emitted in the middle of another.
    pub fn scratch(&mut self, rule: u32, size: u64, align: u64) -> StackSlot {
        let known = self.scratches.iter().find(|known| known.0 == rule).map(|known| known.1);
        known.unwrap_or_else(|| {
            let slot = StackSlot(self.objects.len() as u32);
            self.objects.push(StackObject { size, align, placement: Placement::Local });
            self.scratches.push((rule, slot));
            slot
        })
    }

    /// Run-time libraries have few functions, so a search will do.
    pub fn library_function(&mut self, name: &str) -> u32 {
        let known = self.library_functions.iter().position(|known| known == name);
        known.unwrap_or_else(|| {
            self.library_functions.push(name.to_owned());
            self.library_functions.len() - 1
        }) as u32
    }
}
