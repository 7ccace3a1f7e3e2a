//! Runs whole programs, selected or as they were read.
//!
//! On its first call, a function of either kind is translated into the same flat [`code`]. For a
//! machine instruction, that is the generic operations of its meaning.

mod bridge;
mod cell;
mod code;
mod execute;
mod from_dag;
mod from_machine;
mod image;
mod kernel;
mod library;
mod memory;
mod records;
mod seed;
mod translate;
mod wave;

pub use kernel::{Argument, Launch};

use crate::numbers::Bits;
use isel_core::machine::MachineFunction;
use isel_core::{Dag, Subtarget};
use std::fmt;
use std::io::Write;

type Value = isel_ops::meaning::Value<Bits>;

/// What went wrong, before the function is known.
type Outcome<T> = Result<T, String>;

/// Functions and variables that can be run together.
pub struct Program {
    subtarget: Subtarget,
    symbols: Vec<(String, Definition)>,
}

/// What a symbol of a [`Program`] stands for. Its functions are all selected, or all as read.
#[non_exhaustive]
pub enum Definition {
    /// A function of machine instructions.
    Selected(Box<MachineFunction>),
    /// A function that was neither legalized nor selected.
    AsRead(Box<Dag>),
    /// Memory that lasts for the whole run.
    Variable {
        /// Its size in bytes.
        size: u64,
        /// Its alignment in bytes.
        align: u64,
        /// Whether a store to it is an error.
        is_constant: bool,
        /// Its first bytes. The others are zero.
        bytes: Vec<u8>,
        /// The addresses in it: the offset and size of each in bytes, and its value.
        addresses: Vec<(u64, u32, Address)>,
    },
    /// Memory that each work group of a kernel has, at a fixed address.
    LocalVariable {
        /// Its address in local memory.
        address: u64,
        /// Its size in bytes.
        size: u64,
    },
    /// Another name for an address.
    Alias(Address),
    /// The address of a block.
    Block {
        /// The number of the function.
        function: u32,
        /// The [`index`](isel_core::Block::index) of the block in it.
        block: u32,
    },
    /// Something from outside. The evaluator provides a few functions; to use any other is an error.
    External {
        /// Whether its address is null unless it is provided.
        is_weak: bool,
    },
}

/// A number that depends on where symbols lie.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Address {
    /// Numbers of symbols, each with the factor by which its address counts.
    pub symbols: Vec<(u32, i64)>,
    /// What is added to them.
    pub offset: i64,
}

impl Address {
    /// The address of a symbol.
    pub fn of(symbol: u32) -> Address {
        Address { symbols: vec![(symbol, 1)], offset: 0 }
    }

    /// A number that depends on no symbol.
    pub fn absolute(offset: i64) -> Address {
        Address { symbols: Vec::new(), offset }
    }
}

/// Why a program did not come to its end.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RunError {
    /// The function that was running.
    pub function: Option<String>,
    /// What went wrong.
    pub message: String,
}

impl Program {
    /// An empty program. It calls library functions by the conventions of `subtarget`.
    pub fn new(subtarget: Subtarget) -> Program {
        Program { subtarget, symbols: Vec::new() }
    }

    /// Adds a symbol, and gives its number for [`Global::new`](isel_core::Global::new). Symbols are
    /// numbered from zero, and may be used before they are added.
    pub fn define(&mut self, name: impl Into<String>, definition: Definition) -> u32 {
        self.symbols.push((name.into(), definition));
        self.symbols.len() as u32 - 1
    }

    /// Runs `main` for at most `max_steps` instructions or nodes, and gives its exit status.
    pub fn run(&self, output: &mut dyn Write, max_steps: u64) -> Result<u8, RunError> {
        let outside = |message| RunError { function: None, message };
        let mut image = image::Image::load(self).map_err(outside)?;
        let (start, private) = (image.add_start().map_err(outside)?, image.memory.private(0, &[]));
        let mut machine = execute::Machine::new(image, output, max_steps);
        let mut thread = machine.spawn(start, Vec::new(), private).map_err(outside)?;
        match machine.resume(&mut thread)? {
            execute::Pause::Exit(status) => Ok(status),
            _ => Err(outside("only a kernel can wait at a barrier".to_owned())),
        }
    }

    /// Runs a kernel for at most `max_steps` instructions or nodes in all, and gives what each
    /// [`Argument::Buffer`] holds afterwards.
    pub fn launch(
        &self,
        launch: &Launch,
        max_steps: u64,
    ) -> Result<Vec<Vec<Option<u8>>>, RunError> {
        kernel::launch(self, launch, max_steps)
    }
}

impl fmt::Display for RunError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(function) = &self.function {
            write!(f, "in function `{function}`: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for RunError {}

/// The low 64 bits of a value on which `what` depends.
#[inline]
fn decided(value: &Value, what: &str) -> Outcome<u64> {
    match value.undefined {
        None => Ok(value.bits.low() as u64),
        Some(_) => Err(format!("{what} depends on an undefined bit")),
    }
}

#[inline]
fn number(width: u32, bits: u64) -> Value {
    Value::defined(Bits::new(width, bits as u128))
}
