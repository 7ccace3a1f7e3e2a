//! What a function receives besides its arguments, where that depends on its attributes.

use super::Register;
use isel_ops::device::Quantity;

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

/// What a target's `launch` tells those who run or write a function.
#[derive(Clone, Debug)]
pub struct Launch {
    pub seeds: Vec<(Register, Seed)>,
    /// Lines for the function's MIR document.
    pub mir: String,
}
