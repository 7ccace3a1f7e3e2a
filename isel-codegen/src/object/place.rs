//! Gives each definition its place.

use super::Object;
use super::sections::{Header, Place, Role};
use super::symbols::{Entry, Home};
use crate::module::{Data, Declaration, Definition, Linkage, SymbolId};
use crate::support::{Result, misuse, unsupported};
use object::elf;
use std::borrow::Cow;

impl<'m> Object<'m> {
    pub fn place_definitions(&mut self) -> Result<()> {
        let module = self.module;
        for (index, Declaration { name, linkage, align, .. }) in (0..).zip(&module.declarations) {
            let problem = match () {
                _ if name.contains(&0) => "has a zero byte in its name",
                _ if align.is_some_and(|align| !align.is_power_of_two()) => {
                    "has an alignment that is no power of two"
                }
                _ if *linkage != Linkage::Private
                    && self.symbols.by_name.insert(name, index).is_some() =>
                {
                    "is declared twice"
                }
                _ => continue,
            };
            return Err(module.blame(SymbolId(index), misuse(format!("it {problem}"))));
        }
        for (symbol, declaration, definition) in module.defined() {
            let blame = |error| module.blame(symbol, error);
            let (home, size, kind) = match definition {
                Definition::Function(code) => {
                    let (align, size) = (
                        declaration.align.unwrap_or(1).max(code.align as u64),
                        code.bytes.len() as u64,
                    );
                    let header =
                        self.header(declaration, Role::Text, self.options.function_sections);
                    let bytes = match &declaration.prefix[..] {
                        [] => Cow::Borrowed(&code.bytes[..]),
                        prefix => [prefix, &code.bytes].concat().into(),
                    };
                    let length = bytes.len() as u64;
                    let first =
                        self.sections.append(header, align, &bytes, length).map_err(blame)?;
                    self.mark_code(first);
                    let place = Place { offset: first.offset + length - size, ..first };
                    (Home::At(place), size, elf::STT_FUNC)
                }
                Definition::Data(data) => {
                    (self.place_data(declaration, data).map_err(blame)?, data.size, elf::STT_OBJECT)
                }
                _ => continue,
            };
            self.settle(symbol, home, size, kind);
        }
        module.defined().try_for_each(|(symbol, ..)| self.place_alias(symbol))
    }

    fn settle(&mut self, symbol: SymbolId, home: Home, size: u64, kind: elf::SymbolType) {
        let (entry, declaration) =
            (&mut self.symbols.all[symbol.index()], &self.module.declarations[symbol.index()]);
        (entry.home, entry.size, entry.is_needed) =
            (home, size, declaration.linkage != Linkage::Private);
        entry.kind = if declaration.is_thread_local { elf::STT_TLS } else { kind };
    }

    fn header(&self, declaration: &'m Declaration, role: Role, is_apart: bool) -> Header<'m> {
        let mut header = role.header_for(declaration, is_apart);
        if let Some(name) = &declaration.section {
            header = Header { group: header.group, ..Header::named(name.clone(), header.flags) };
        }
        if declaration.associated.is_some() {
            (header.associated, header.flags) =
                (declaration.associated, header.flags | elf::SHF_LINK_ORDER);
        }
        if declaration.is_retained {
            header.flags |= elf::SHF_GNU_RETAIN;
        }
        header
    }

    /// Tools tell code from data by a symbol, on some machines.
    fn mark_code(&mut self, place: Place) {
        if let Some(name) = self.native.settings.mapping_symbol.filter(|_| place.offset == 0) {
            self.symbols.add(Entry::local(name.as_bytes(), Home::At(place), elf::STT_NOTYPE));
        }
    }

    fn place_data(&mut self, declaration: &'m Declaration, data: &Data) -> Result<Home> {
        let (align, role) = (declaration.align_of(data), Role::of(declaration, data, self.options));
        if data.bytes.len() as u64 > data.size
            || data
                .pointers
                .iter()
                .any(|own| own.offset.saturating_add(own.bytes as u64) > data.size)
        {
            return Err(misuse("its value is larger than its size"));
        }
        match (declaration.linkage, role) {
            (Linkage::Common, Role::Zeros | Role::ThreadZeros) => Ok(Home::Common(align)),
            (Linkage::Common, _) => Err(misuse("it is common, but no variable of zeros")),
            // Things of no size still differ in their addresses, unless a section is made of them.
            _ => {
                let size = data.size.max(u64::from(declaration.section.is_none()));
                self.sections
                    .append(
                        self.header(declaration, role, self.options.data_sections),
                        align,
                        &data.bytes,
                        size,
                    )
                    .map(Home::At)
            }
        }
    }

    /// Places an alias and all that it goes through, the last of them first.
    fn place_alias(&mut self, first: SymbolId) -> Result<()> {
        let (module, mut chain) = (self.module, vec![first]);
        while let Some(&symbol) = chain.last() {
            let fault = |problem: &str| module.blame(symbol, unsupported(format!("it {problem}")));
            let definition = module.definitions[symbol.index()]
                .as_ref()
                .filter(|_| self.symbols.all[symbol.index()].home == Home::Elsewhere);
            let Some(
                &(Definition::Alias(base, ..)
                | Definition::Chosen(base)
                | Definition::Block(base, _)),
            ) = definition
            else {
                chain.pop();
                continue;
            };
            let Some(Some(own)) = module.definitions.get(base.index()) else {
                return Err(fault("stands for something that the module does not define"));
            };
            let Entry { home, size, kind, .. } = self.symbols.all[base.index()];
            let place = match home {
                Home::At(place) => place,
                Home::Elsewhere if chain.len() <= module.definitions.len() => {
                    chain.push(base);
                    continue;
                }
                _ => return Err(fault("stands for itself, or for a common variable")),
            };
            let (offset, size, kind) = match (definition, own) {
                (Some(&Definition::Alias(_, offset, own)), _) => {
                    (offset, own.unwrap_or(size), kind)
                }
                (Some(Definition::Block(_, block)), Definition::Function(code)) => {
                    // A block that nothing reaches has some address in its function.
                    let found = code.labels.binary_search_by_key(block, |label| label.0);
                    (found.map_or(0, |index| code.labels[index].1 as i64), 0, elf::STT_NOTYPE)
                }
                (Some(Definition::Chosen(_)), _) => (0, size, elf::STT_GNU_IFUNC),
                _ => return Err(fault("is a block of something that is no function")),
            };
            self.settle(
                symbol,
                Home::At(Place { offset: place.offset.wrapping_add_signed(offset), ..place }),
                size,
                kind,
            );
        }
        Ok(())
    }
}
