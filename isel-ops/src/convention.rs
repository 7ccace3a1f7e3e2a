//! What a calling convention can declare, apart from its registers and numbers.

/// The settings of a convention that are either on or off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Switches(pub u32);

macro_rules! switches {
    ($($(#[$doc:meta])* $constant:ident $name:literal;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($constant,)* }

        impl Switches {
            $($(#[$doc])* pub const $constant: Switches = Switches(1 << Bit::$constant as u32);)*
            pub const NAMED: &[(&str, Switches)] = &[$(($name, Switches::$constant),)*];
        }
    };
}

switches! {
    /// A value of several words starts at an even register or slot.
    EVEN_PAIRS "even_pairs";
    /// The members of an array lie side by side, in registers or on the stack.
    WHOLE_ARRAYS "whole_arrays";
    /// So do those of a struct of up to four like floats or vectors.
    WHOLE_STRUCTS "whole_structs";
    /// An integer is extended to a word.
    WHOLE_WORDS "whole_words";
    /// A register that a wider argument has skipped serves a later one.
    BACKFILL "backfill";
    /// An argument in a bank's register also takes up its place among the words.
    SHADOWED "shadowed";
    /// Among the words, a vector is aligned to its size.
    ALIGNED_VECTORS "aligned_vectors";
    /// A vector without a class passes as it is held, with spare lanes.
    WIDENED_VECTORS "widened_vectors";
    /// For `byval`, the caller passes the address of a copy.
    CALLER_COPIES "caller_copies";
    /// Unnamed arguments take no register of a bank.
    UNNAMED_SKIP_BANKS "unnamed_skip_banks";
    /// The same, for unnamed vectors only.
    UNNAMED_VECTORS_SKIP_BANKS "unnamed_vectors_skip_banks";
    /// Unnamed arguments lie in the caller's frame, and their address is the last argument.
    UNNAMED_IN_BUFFER "unnamed_in_buffer";
    /// Arguments and the result are operands of the call, and need no registers.
    BY_POSITION "by_position";
    /// The copy for `byval` takes at least two slots.
    LONG_COPIES "long_copies";
    /// `inreg` is allowed, and changes nothing.
    IGNORES_INREG "ignores_inreg";
    /// A vector without a class cannot pass.
    REFUSES_SPLIT_VECTORS "refuses_split_vectors";
    /// An argument whose bank is full goes among the words, and not straight to the stack.
    OVERFLOW_TO_WORDS "overflow_to_words";
    /// `even_pairs`, for unnamed arguments and for those that lie wholly on the stack.
    UNNAMED_EVEN_PAIRS "unnamed_even_pairs";
}

impl Switches {
    #[inline]
    pub fn has(self, other: Switches) -> bool {
        self.0 & other.0 != 0
    }
}

/// What the core makes one of a target's own operations or instructions for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duty {
    /// The operation `(callee, size)` calls a function whose result is in memory.
    CallForResult,
    /// The operation `()` returns from such a function.
    ReturnWithResult,
    /// The operation `(any slot) -> ptr` gives the lowest address above the outgoing arguments.
    DynamicArea,
    /// The operation `(address) -> (word, word)` loads two words at once, the low one first, as
    /// `seq_cst`.
    LoadPair,
    /// The operation `(address, mask) -> vector` loads the lanes where the mask has all ones, and
    /// gives zeros for the others.
    MaskedLoad,
    /// The operation `(to, from, length, const alignment)` copies bytes that do not overlap, or onto themselves.
    CopyBlock,
    /// The same, only for an argument that is passed in memory.
    CopyArgument,
    /// The operation `(to, byte: i32, length, const alignment)` fills memory.
    FillBlock,
    /// The operation `(address, const bytes) -> vector` loads so many bytes into the first lanes.
    LeadingLoad,
    /// The operation `(address, mask, vector)` stores those lanes.
    MaskedStore,
    /// The operation `(stack pointer) -> ptr` gives one work item's address in the stack of a wave.
    LaneAddress,
    /// The operation `(callee) -> ptr` marks the address for a call that needs no landing pad.
    UntrackedCallee,
    /// The operation `(callee) -> ptr` marks the address for a call that may return twice.
    TwiceReturningCallee,
    /// The operation `() -> ptr` gives the return address, at the start of a function.
    ReturnAddress,
    /// The operation `(return address) -> ptr` takes off what is no part of the address.
    PlainAddress,
    /// The instruction `(position) -> class` gives a parameter that passes by position.
    Parameter,
    /// The instruction follows a call by position, and defines its result.
    Results,
    /// The instruction follows a tail call by position.
    TailResults,
    /// The instruction `(0) -> class` stands for an undefined value.
    Undefined,
}

impl Duty {
    pub const NAMED: &[(&str, Duty)] = &[
        ("call_for_result", Duty::CallForResult),
        ("return_with_result", Duty::ReturnWithResult),
        ("dynamic_area", Duty::DynamicArea),
        ("load_pair", Duty::LoadPair),
        ("untracked_callee", Duty::UntrackedCallee),
        ("twice_returning_callee", Duty::TwiceReturningCallee),
        ("return_address", Duty::ReturnAddress),
        ("plain_address", Duty::PlainAddress),
        ("copy_block", Duty::CopyBlock),
        ("copy_argument", Duty::CopyArgument),
        ("fill_block", Duty::FillBlock),
        ("masked_load", Duty::MaskedLoad),
        ("leading_load", Duty::LeadingLoad),
        ("masked_store", Duty::MaskedStore),
        ("parameter", Duty::Parameter),
        ("results", Duty::Results),
        ("tail_results", Duty::TailResults),
        ("undefined", Duty::Undefined),
    ];

    pub fn is_of_instruction(self) -> bool {
        matches!(self, Duty::Parameter | Duty::Results | Duty::TailResults | Duty::Undefined)
    }
}
