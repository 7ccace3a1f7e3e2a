//! A program in memory: the address of each symbol, and the code of the functions that have run.

use super::bridge::{Bridges, MAILBOX_SLOT};
use super::code::Code;
use super::library::{Service, services};
use super::memory::{Kind, Memory};
use super::{Address, Definition, Outcome, Program, Value, from_dag, from_machine, number};
use crate::numbers::Bits;
use isel_core::__private::Tables;
use isel_core::machine::PooledConstant;
use isel_core::{Block, Target};
use isel_ops::Type;
use std::collections::HashMap;
use std::rc::Rc;

const FUNCTION_ALIGN: u64 = 64;
const MAX_ALIAS_DEPTH: u32 = 64;

/// A function that the evaluator adds. These are numbered after the program's symbols.
struct Added {
    name: String,
    /// The service and its address. The start of the program has none, and is never built late.
    service: Option<(Service, u64)>,
}

pub struct Image<'p> {
    program: &'p Program,
    pub memory: Memory,
    pub bridges: Bridges,
    addresses: Vec<Option<u64>>,
    added: Vec<Added>,
    codes: Vec<Option<Rc<Code>>>,
    services: HashMap<String, Service>,
    externals: HashMap<String, u64>,
}

impl<'p> Image<'p> {
    /// Lays the program out.
    pub fn load(program: &'p Program) -> Outcome<Image<'p>> {
        let (subtarget, target) = (program.subtarget, program.subtarget.target());
        let pointer = (target.pointer_type(0))
            .ok_or_else(|| format!("{} has no address space 0", target.name()))?;
        let has = |test: fn(&Definition) -> bool| program.symbols.iter().any(|it| test(&it.1));
        let as_read = has(|definition| matches!(definition, Definition::AsRead(_)));
        if as_read && has(|definition| matches!(definition, Definition::Selected(_))) {
            return Err("some functions are selected, and some are not".to_owned());
        }
        // Addresses on the stack may have fewer bits than others.
        let on_stack = target.pointer_type(target.stack_space()).unwrap_or(pointer);
        let narrowest = pointer.bits().min(on_stack.bits());
        let mut memory = Memory::new(narrowest, target.is_big_endian());
        let mailbox =
            memory.create_named("mailbox", 3 * MAILBOX_SLOT, MAILBOX_SLOT, Kind::Writable)?;
        let mut image = Image {
            program,
            memory,
            bridges: Bridges { subtarget, as_read, pointer, mailbox },
            addresses: Vec::new(),
            added: Vec::new(),
            codes: vec![None; program.symbols.len()],
            services: services(Tables::of(target).runtime.library, target.long_double()),
            externals: HashMap::new(),
        };
        for (index, (name, definition)) in program.symbols.iter().enumerate() {
            let address = image.place(index, name, definition)?;
            image.addresses.push(address);
        }
        for (index, (name, definition)) in program.symbols.iter().enumerate() {
            let initialized = image.initialize(index as u32, definition);
            initialized.map_err(|problem| format!("in the value of `{name}`: {problem}"))?;
        }
        Ok(image)
    }

    fn place(&mut self, index: usize, name: &str, definition: &Definition) -> Outcome<Option<u64>> {
        let (size, align, kind) = match *definition {
            Definition::Selected(_) | Definition::AsRead(_) => {
                (0, FUNCTION_ALIGN, Kind::Function(index))
            }
            Definition::Variable { size, align, .. } => (size, align, Kind::Writable),
            Definition::Block { function, block } => (0, 4, Kind::Block(function as usize, block)),
            Definition::Alias(_) => return Ok(None),
            Definition::LocalVariable { address, .. } => return Ok(Some(address)),
            Definition::External { is_weak: true } if !self.services.contains_key(name) => {
                return Ok(Some(0));
            }
            Definition::External { .. } => return self.external(name).map(Some),
        };
        self.memory.create_named(name, size, align, kind).map(Some)
    }

    fn initialize(&mut self, symbol: u32, definition: &Definition) -> Outcome<()> {
        let start = self.address(symbol)?;
        if let Definition::Variable { is_constant, bytes, addresses, .. } = definition {
            self.memory.write(start, bytes)?;
            for (offset, size, address) in addresses {
                let value = number(64, self.resolve(address, 0)?);
                self.memory.store(start.wrapping_add(*offset), &value, size.saturating_mul(8))?;
            }
            if *is_constant {
                self.memory.seal(start);
            }
        }
        Ok(())
    }

    /// Gives the function that calls `main`.
    pub fn add_start(&mut self) -> Outcome<usize> {
        let main = self.defined("main").ok_or("the program defines no function `main`")?;
        let (main, bits) = (self.address(main)?, self.bridges.pointer.bits());
        let exit = self.memory.create_named("exit", 0, 4, Kind::Service(Service::Exit))?;
        let name = self.memory.create_named("argv[0]", 1, 1, Kind::Writable)?;
        let argv = self.memory.create_named("argv", bits as u64 / 4, 16, Kind::Writable)?;
        self.memory.store(argv, &number(bits, name), bits)?;
        let start = self.add("exit", None);
        let definition = self.bridges.start(exit, main, argv)?;
        self.translate(start, &definition).map(|_| start)
    }

    fn add(&mut self, name: &str, service: Option<(Service, u64)>) -> usize {
        self.added.push(Added { name: name.to_owned(), service });
        self.codes.push(None);
        self.codes.len() - 1
    }

    fn defined(&self, name: &str) -> Option<u32> {
        let is_it = |(own, definition): &(String, Definition)| {
            own == name && !matches!(definition, Definition::External { .. })
        };
        self.program.symbols.iter().position(is_it).map(|index| index as u32)
    }

    pub fn target(&self) -> &'static Target {
        self.bridges.subtarget.target()
    }

    /// Whether a function is one of the program's own.
    pub fn is_own(&self, function: usize) -> bool {
        function < self.program.symbols.len()
    }

    pub fn name(&self, function: usize) -> &str {
        match self.program.symbols.get(function) {
            Some((name, _)) => name,
            None => &self.added[function - self.program.symbols.len()].name,
        }
    }

    pub fn address(&self, symbol: u32) -> Outcome<u64> {
        self.resolve(&Address::of(symbol), 0)
    }

    fn resolve(&self, address: &Address, depth: u32) -> Outcome<u64> {
        address.symbols.iter().try_fold(address.offset as u64, |sum, &(symbol, factor)| {
            let index = symbol as usize;
            let address = match self.program.symbols.get(index) {
                None => return Err(format!("there is no symbol number {symbol}")),
                Some((name, Definition::Alias(aliasee))) => match aliasee.symbols[..] {
                    [_] if depth < MAX_ALIAS_DEPTH => self.resolve(aliasee, depth + 1)?,
                    _ => return Err(format!("the alias `{name}` leads to no single symbol")),
                },
                Some(_) => self.addresses[index].unwrap_or(0),
            };
            Ok(sum.wrapping_add(address.wrapping_mul(factor as u64)))
        })
    }

    fn external(&mut self, name: &str) -> Outcome<u64> {
        if let Some(&address) = self.externals.get(name) {
            return Ok(address);
        }
        let mut kind = Kind::Missing;
        if let Some(&service) = self.services.get(name) {
            let address = self.memory.create_named(name, 0, 4, Kind::Service(service))?;
            kind = Kind::Function(self.add(name, Some((service, address))));
        }
        let address = self.memory.create_named(name, 0, FUNCTION_ALIGN, kind)?;
        self.externals.insert(name.to_owned(), address);
        Ok(address)
    }

    /// The address of a function that the core calls. As with a linker, the program's own wins;
    /// but as read, `memcpy` stands for an operation, which the program's own may use.
    pub fn library_function(&mut self, name: &str) -> Outcome<u64> {
        let is_operation = self.bridges.as_read && self.services.contains_key(name);
        match self.defined(name) {
            Some(symbol) if !is_operation => self.address(symbol),
            _ => self.external(name),
        }
    }

    pub fn pool(&mut self, constant: PooledConstant) -> Outcome<u64> {
        let (size, bits) = (constant.ty.bytes() as u64, constant.ty.bits());
        let address = self.memory.create_named(
            "constant pool",
            size,
            size.next_power_of_two(),
            Kind::Writable,
        )?;
        for (start, half) in (0..bits).step_by(128).zip(constant.runs()) {
            let width = (bits - start).min(128);
            let below = if self.memory.big_endian { bits - start - width } else { start };
            let value = Value::defined(Bits::new(width, half));
            self.memory.store(address + below as u64 / 8, &value, width)?;
        }
        self.memory.seal(address);
        Ok(address)
    }

    /// A table of the addresses of a function's blocks, or of their distances from it in this type.
    pub fn jump_table(
        &mut self,
        function: usize,
        blocks: &[Block],
        distance: Option<Type>,
    ) -> Outcome<u64> {
        let (entry, name) =
            (distance.unwrap_or(self.bridges.pointer), self.name(function).to_owned());
        let step = entry.bytes() as u64;
        let size = step * blocks.len() as u64;
        let table = self.memory.create_named("jump table", size, step, Kind::Writable)?;
        for (index, &block) in (0..).zip(blocks) {
            let kind = Kind::Block(function, block.index() as u32);
            let address = self.memory.create_named(&name, 0, 4, kind)?;
            let value = if distance.is_some() { address.wrapping_sub(table) } else { address };
            self.memory.store(table + index * step, &number(64, value), entry.bits())?;
        }
        self.memory.seal(table);
        Ok(table)
    }

    #[inline]
    pub fn code(&mut self, function: usize) -> Outcome<Rc<Code>> {
        if let Some(code) = &self.codes[function] {
            return Ok(Rc::clone(code));
        }
        let symbols = &self.program.symbols;
        if let Some((_, definition)) = symbols.get(function) {
            return self.translate(function, definition);
        }
        let service = self.added[function - symbols.len()].service;
        let (service, address) = service.ok_or("the start of the program has no code")?;
        self.translate(function, &self.bridges.to_service(self.name(function), service, address)?)
    }

    fn translate(&mut self, function: usize, definition: &Definition) -> Outcome<Rc<Code>> {
        let code = Rc::new(match definition {
            Definition::Selected(selected) if std::ptr::eq(selected.target(), self.target()) => {
                from_machine::translate(self, function, selected)?
            }
            Definition::AsRead(dag) => from_dag::translate(self, dag)?,
            _ => return Err(format!("this is no function for {}", self.target().name())),
        });
        self.codes[function] = Some(Rc::clone(&code));
        Ok(code)
    }
}
