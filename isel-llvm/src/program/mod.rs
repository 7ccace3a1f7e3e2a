//! A module as a program for the evaluator.

use crate::body::{Body, NONE};
use crate::error::{Fault, Result};
use crate::initializer::{Initializer, Sum};
use crate::lower::{self, Function};
use crate::module::{self, StackGuard, Symbol};
use crate::read::{Details, FunctionAttributes, Linkage, Parser};
use crate::select::Worker;
use crate::{Error, Module};
use isel_core::Dag;
use isel_eval::{Address, Definition, Program};

/// These only keep symbols from being removed.
const KEPT_LISTS: [&str; 2] = ["llvm.used", "llvm.compiler.used"];
/// Lists of functions that a C library's start-up code calls.
const CALLED_LISTS: [&str; 2] = ["llvm.global_ctors", "llvm.global_dtors"];
/// What that code would choose at random for the stack protectors.
const STACK_SECRET: [u8; 8] = *b"\0\x9d\x4b\xe1\x27\xc6\x58\xb3";

impl Module<'_> {
    /// Selects each function, and gives a program that can be run.
    pub fn selected_program(&self) -> Result<Program, Error> {
        let mut worker = Worker::new(self);
        let program = self.program(|definition, blocks| {
            worker.select_then(definition, |notes, selected, _| {
                note_blocks(notes.body, blocks);
                Definition::Selected(Box::new(selected.clone()))
            })
        });
        program.map_err(|fault| fault.locate(self.text))
    }

    /// The program as it is read, neither legalized nor selected.
    pub fn program_as_read(&self) -> Result<Program, Error> {
        let (mut parser, mut buffers) = (self.parser(), lower::Buffers::default());
        let program = self.program(|definition, blocks| {
            let prototype = self.contents.prototype_of(definition);
            parser.parse_body(definition, prototype)?;
            note_blocks(&parser.body, blocks);
            let function = Function {
                module: self,
                definition,
                prototype,
                body: &parser.body,
                subtarget: self
                    .machine
                    .subtarget(&prototype.attributes)
                    .map_err(|problem| Fault::new(definition.at, problem))?,
                allows_jump_tables: false,
                as_read: true,
            };
            let mut dag = Box::new(Dag::new());
            lower::lower(function, &mut parser.types, &mut buffers, &mut dag)?;
            Ok(Definition::AsRead(dag))
        });
        program.map_err(|fault| fault.locate(self.text))
    }

    /// `build` also fills in the block of each block address in its function.
    fn program<'m>(
        &'m self,
        mut build: impl FnMut(&'m module::Definition, &mut [u32]) -> Result<Definition>,
    ) -> Result<Program> {
        let contents = &self.contents;
        let main = contents.symbols.iter().find(|symbol| symbol.name.to_string() == "main");
        let default = FunctionAttributes::default();
        let main = main.and_then(|main| main.prototype.as_ref());
        let attributes = main.map_or(&default, |main| &main.attributes);
        let definition = main.and_then(|main| main.definition);
        let at = definition.map_or(0, |index| contents.definitions[index as usize].at);
        let subtarget =
            self.machine.subtarget(attributes).map_err(|problem| Fault::new(at, problem))?;
        let mut program = Program::new(subtarget);
        let (mut parser, mut blocks) = (self.parser(), vec![NONE; contents.block_addresses.len()]);
        for (symbol, details) in contents.symbols.iter().zip(&self.details) {
            let definition = match symbol.prototype.as_ref().map(|prototype| prototype.definition) {
                Some(Some(index)) => build(&contents.definitions[index as usize], &mut blocks)
                    .map_err(|fault| fault.in_function(&symbol.name))?,
                None if let (Some(address), Some(ty)) = (symbol.address, details.ty)
                    && self.target().device().space(symbol.space).is_local =>
                {
                    let size = parser.types.layout(details.at, ty)?.size;
                    Definition::LocalVariable { address: address as u64, size }
                }
                None if KEPT_LISTS.contains(&symbol.name.to_string().as_str()) => {
                    Definition::External { is_weak: true }
                }
                None if !details.constants.is_empty() => self.data(&mut parser, symbol, details)?,
                None if symbol.name.to_string() == StackGuard::NAME => Definition::Variable {
                    size: STACK_SECRET.len() as u64,
                    align: STACK_SECRET.len() as u64,
                    is_constant: true,
                    bytes: STACK_SECRET.into(),
                    addresses: Vec::new(),
                },
                _ => Definition::External { is_weak: details.linkage == Linkage::ExternWeak },
            };
            program.define(symbol.name.to_string(), definition);
        }
        for (address, block) in contents.block_addresses.iter().zip(blocks) {
            let name = &contents.symbols[address.function as usize].name;
            let definition = Definition::Block { function: address.function, block };
            program.define(format!("{name}, %{}", address.label), definition);
        }
        Ok(program)
    }

    /// A variable or an alias.
    fn data(&self, parser: &mut Parser, symbol: &Symbol, details: &Details) -> Result<Definition> {
        let (at, name) = (details.at, symbol.name.to_string());
        if details.is_ifunc || CALLED_LISTS.contains(&name.as_str()) {
            let what =
                if details.is_ifunc { "an `ifunc`".to_owned() } else { format!("`@{name}`") };
            return Err(Fault::unsupported(at, format!("running a module with {what}")));
        }
        let (ty, range) = &details.constants[0];
        let value = parser.parse_constant(*ty, range.start)?;
        let layout = parser.types.layout(at, *ty)?;
        let mut initializer = Initializer::new(self, &parser.body, &mut parser.types, at);
        if details.ty.is_none() {
            return Ok(Definition::Alias(address(initializer.address(&value)?)));
        }
        initializer.place(&value, 0)?;
        Ok(Definition::Variable {
            size: layout.size,
            align: details.align.map_or(layout.align, u64::from),
            is_constant: details.is_constant,
            bytes: initializer.bytes,
            addresses: initializer
                .addresses
                .into_iter()
                .map(|(offset, bytes, sum)| (offset, bytes, address(sum)))
                .collect(),
        })
    }
}

fn note_blocks(body: &Body, blocks: &mut [u32]) {
    for (index, block) in (0..).zip(&body.blocks).filter(|(_, block)| block.address != NONE) {
        blocks[block.address as usize] = index;
    }
}

fn address(sum: Sum) -> Address {
    let mut address = Address::absolute(sum.offset);
    address.symbols = sum.symbols;
    address
}
