//! Selected functions for those who finish them without `llc`.

use super::Worker;
use crate::read::Name;
use crate::{Error, Module};
use isel_core::Symbol;
use isel_core::machine::{Instruction, MachineFunction};
use std::cell::OnceCell;

/// A function of a [`Module`], once it is selected.
#[derive(Clone, Copy)]
pub struct Selected<'a> {
    module: &'a Module<'a>,
    symbol: u32,
    /// Where its definition starts.
    start: u32,
    function: &'a MachineFunction,
    /// Where each line of the module ends.
    line_ends: &'a OnceCell<Vec<usize>>,
}

impl Module<'_> {
    /// Selects each function, in the order of the text and on this thread, and hands it to `visit`.
    ///
    /// An error is that of the first function that has one.
    pub fn for_each_function(&self, mut visit: impl FnMut(Selected)) -> Result<(), Error> {
        let line_ends = &OnceCell::new();
        let mut worker = Worker::new(self);
        self.contents.definitions.iter().try_for_each(|definition| {
            let (symbol, start) = (definition.symbol, definition.at);
            let visited = worker.select_then(definition, |_, function, _| {
                visit(Selected { module: self, symbol, start, function, line_ends })
            });
            visited.map_err(|fault| {
                fault.in_function(self.contents.name_of(definition)).locate(self.text)
            })
        })
    }
}

impl<'a> Selected<'a> {
    /// Its instructions and its frame. The next function takes its place, so clone it to keep or edit it.
    pub fn machine_function(self) -> &'a MachineFunction {
        self.function
    }

    /// The function's own symbol.
    pub fn symbol(self) -> Symbol {
        Symbol::Global(self.symbol)
    }

    /// The name of a global or a library function, without `@`, quotes or escapes.
    ///
    /// A numbered global such as `@0` has none, nor has the address of a block, a pooled constant
    /// or a jump table. A global has the same [`Symbol`] in all functions of its module.
    pub fn symbol_name(self, symbol: Symbol) -> Option<&'a [u8]> {
        match symbol {
            Symbol::Global(id) => match &self.module.contents.symbols.get(id as usize)?.name {
                Name::Text(name) => Some(name),
                Name::Number(_) => None,
            },
            Symbol::Library(index) => {
                self.function.library_functions().get(index as usize).map(String::as_bytes)
            }
            _ => None,
        }
    }

    /// The line of the IR that one of its instructions comes from, counted from 1.
    pub fn line(self, instruction: Instruction) -> usize {
        let ends =
            self.line_ends.get_or_init(|| memchr::memchr_iter(b'\n', self.module.text).collect());
        ends.partition_point(|&end| end < instruction.location().max(self.start) as usize) + 1
    }
}
