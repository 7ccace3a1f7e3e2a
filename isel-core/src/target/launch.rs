//! What a function receives besides its arguments, where that depends on its attributes.
//! Registers are given by name.

use isel_ops::Type;
use isel_ops::device::Quantity;

/// A target's `launch` function. Its error says what it does not support.
pub type Planner = fn(&Entrant) -> Result<Plan, String>;

/// What the IR says of a function, beyond the types in its signature.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Environment {
    /// The operating system in the triple.
    pub system: Option<String>,
    /// The string attributes, with later ones overriding earlier ones.
    pub attributes: Vec<(String, String)>,
    /// The size of its work groups, if that is fixed.
    pub group_size: Option<[u32; 3]>,
    /// A kernel's row in the tables that give the addresses of local variables.
    pub kernel_id: Option<u32>,
    /// The number of parameters before aggregates and vectors are taken apart.
    pub declared_parameters: Option<usize>,
    /// The same, without those that are `inreg`.
    pub declared_vector_parameters: Option<usize>,
    pub argument_align: u32,
}

impl Environment {
    pub fn attribute(&self, key: &str) -> Option<&str> {
        self.attributes.iter().rfind(|pair| pair.0 == key).map(|pair| pair.1.as_str())
    }
}

/// A function that is about to be built.
pub struct Entrant<'a> {
    pub convention: &'static str,
    pub environment: &'a Environment,
    /// The size of a kernel's arguments.
    pub argument_bytes: u32,
    /// The numbers of `inreg` parameters and of others, as they are passed.
    pub inreg_parameters: usize,
    pub other_parameters: usize,
    pub has_results: bool,
}

/// How a value is found.
#[derive(Clone, Debug)]
pub enum Source {
    Constant(Type, i64),
    /// What a register holds on entry.
    Register(Type, String),
    /// The same, for an `i32` with only this many bits.
    Narrow(String, u32),
    /// A register that holds the same throughout.
    Reserved(Type, &'static str),
    /// This many bits from this one on.
    Field(Box<Source>, u32, u32),
    /// Values of `i32`, each shifted to its own bits.
    Packed(Vec<(Source, u32)>),
    Offset(Box<Source>, u32),
    /// The `i32` at an address in this address space, which never changes.
    Loaded(Box<Source>, u16),
    /// The first divided by the second, and rounded up. Neither is zero.
    Quotient(Box<[Source; 2]>),
}

/// One number in memory: its offset, its size in bytes, and what it tells.
pub type RecordField = (u32, u32, Quantity, u8);

/// What a launch puts in a register, for the evaluator.
#[derive(Clone, Copy, Debug)]
pub enum Seed {
    Number(Quantity, u8),
    /// The address of a record.
    Record(&'static [RecordField]),
    /// The address of the arguments, which a record follows at this offset.
    Arguments(u32, &'static [RecordField]),
}

/// What calls pass besides their arguments.
#[derive(Clone, Debug)]
pub struct Forwarded {
    pub register: &'static str,
    pub source: Source,
    /// If there are any, a callee that has all these attributes does without it.
    pub unless: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// The value of each `#[kernel(planned)]` operation that the function may use, by its name.
    pub values: Vec<(&'static str, Source)>,
    /// The address of a kernel's buffer.
    pub arguments: Option<Source>,
    pub forwarded: Vec<Forwarded>,
    pub seeds: Vec<(String, Seed)>,
    /// Features that hold in this function alone.
    pub features: Vec<&'static str>,
    /// Lines for the function's MIR document.
    pub properties: String,
}
