//! Addresses that the linker fills in.

/// A variable, function or block address outside the function being built.
///
/// The core knows it by a number of the caller's choosing; names stay with the caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Global {
    pub(crate) id: u32,
    pub(crate) size: u32,
    pub(crate) traits: Traits,
}

/// How the address of a thread-local variable is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ThreadModel {
    /// At a fixed offset from the thread pointer.
    LocalExec,
    /// At an offset that the loader stores in the global offset table.
    InitialExec,
    /// By asking the run-time linker.
    Dynamic,
}

/// What is known of a symbol, packed into one word of its node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Traits(pub u32);

impl Traits {
    pub const LOCAL: u32 = 1 << 8;
    pub const WEAK: u32 = 1 << 9;
    pub const BLOCK: u32 = 1 << 12;
    pub const POOLED: u32 = 1 << 13;
    pub const EAGER: u32 = 1 << 14;
    const MODEL_SHIFT: u32 = 10;

    pub fn local(align: u64) -> Traits {
        Traits(Self::LOCAL | align.trailing_zeros())
    }

    pub fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    pub fn align(self) -> u64 {
        1 << (self.0 & 63)
    }

    pub fn thread_model(self) -> Option<ThreadModel> {
        use ThreadModel::*;
        [None, Some(LocalExec), Some(InitialExec), Some(Dynamic)]
            [(self.0 >> Self::MODEL_SHIFT & 3) as usize]
    }
}

impl Global {
    /// A global that may be defined in another shared object, of unknown size and alignment.
    pub fn new(id: u32) -> Global {
        Global { id, size: 0, traits: Traits::default() }
    }

    /// Says that it is defined in the same executable or shared object (LLVM's `dso_local`).
    pub fn local(mut self) -> Global {
        self.traits.0 |= Traits::LOCAL;
        self
    }

    /// Says that its address may be null (LLVM's `extern_weak`).
    pub fn weak(mut self) -> Global {
        self.traits.0 |= Traits::WEAK;
        self
    }

    /// Says that the loader binds it at once, so that calls need no procedure linkage table
    /// (LLVM's `nonlazybind`).
    pub fn eager(mut self) -> Global {
        self.traits.0 |= Traits::EAGER;
        self
    }

    /// Says that it is the address of a block (LLVM's `blockaddress`), which is local.
    pub fn block(mut self) -> Global {
        self.traits.0 |= Traits::BLOCK;
        self.local()
    }

    #[doc(hidden)]
    pub fn pooled(mut self) -> Global {
        self.traits.0 |= Traits::POOLED;
        self.local()
    }

    /// Gives its size and alignment in bytes, which lets offsets be folded into its address.
    pub fn layout(mut self, size: u64, align: u64) -> Global {
        self.size = size.try_into().unwrap_or(u32::MAX);
        self.traits.0 = self.traits.0 & !63 | align.max(1).trailing_zeros();
        self
    }

    /// Says that each thread has its own copy.
    pub fn thread_local(mut self, model: ThreadModel) -> Global {
        self.traits.0 =
            self.traits.0 & !(3 << Traits::MODEL_SHIFT) | (model as u32 + 1) << Traits::MODEL_SHIFT;
        self
    }
}

/// What a symbolic operand refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Symbol {
    /// The [`Global`] with this number.
    Global(u32),
    /// An index into the function's [`library_functions`](crate::machine::MachineFunction::library_functions).
    Library(u32),
    /// An index into the function's [`constants`](crate::machine::MachineFunction::constants).
    Constant(u32),
    /// An index into the function's [`jump_tables`](crate::machine::MachineFunction::jump_tables).
    JumpTable(u32),
}

impl Symbol {
    #[inline]
    pub(crate) fn pack(self) -> (u8, u32) {
        match self {
            Symbol::Global(id) => (0, id),
            Symbol::Library(id) => (1, id),
            Symbol::Constant(id) => (2, id),
            Symbol::JumpTable(id) => (3, id),
        }
    }

    #[inline]
    pub(crate) fn unpack(kind: u8, id: u32) -> Symbol {
        match kind {
            0 => Symbol::Global(id),
            1 => Symbol::Library(id),
            2 => Symbol::Constant(id),
            _ => Symbol::JumpTable(id),
        }
    }
}
