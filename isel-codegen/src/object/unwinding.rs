//! The sections that unwinders and personality routines read.

use super::relocate::Goal;
use super::sections::{Header, Place, Role};
use super::symbols::Home;
use super::{Object, UNWIND_SECTION};
use crate::code::Code;
use crate::handlers::HandlerTable;
use crate::isa::Isa;
use crate::module::{Pointer, SymbolId};
use crate::support::Result;
use crate::unwind::{DISTANCE_BYTES, Function, Table};
use object::elf;
use rustc_hash::FxHashMap;

#[derive(Default)]
struct Places {
    all: Vec<Place>,
    /// For a global, the number of a word that holds its address.
    words: FxHashMap<u32, usize>,
}

impl Places {
    fn add(&mut self, place: Place) -> usize {
        self.all.push(place);
        self.all.len() - 1
    }
}

impl Object<'_> {
    pub fn add_unwind_table(&mut self, isa: &Isa) -> Result<()> {
        let (mut places, mut functions) = (Places::default(), Vec::new());
        for (symbol, code) in self.module.functions().filter(|own| own.1.unwind.is_some()) {
            if let Home::At(start) = self.symbols.all[symbol.index()].home {
                let handlers = self.add_handlers(symbol, code, &mut places);
                let handlers = handlers.map_err(|error| self.module.blame(symbol, error))?;
                functions.push(Function { code, start: places.add(start), handlers });
            }
        }
        if functions.is_empty() {
            return Ok(());
        }
        let (table, header) =
            (Table::of(isa, &functions)?, Header::named(UNWIND_SECTION, elf::SHF_ALLOC));
        let (bytes, align) = (table.bytes(), self.pointer_bytes as u64);
        let start = self.sections.append(header, align, bytes, bytes.len() as u64)?;
        table.distances.iter().try_for_each(|&(at, to)| self.distance(start, at, places.all[to]))
    }

    fn add_handlers(
        &mut self,
        symbol: SymbolId,
        code: &Code,
        places: &mut Places,
    ) -> Result<Option<[usize; 2]>> {
        let handlers = code.handlers.as_deref();
        let Some((handlers, personality)) =
            handlers.and_then(|own| Some((own, own.exceptions.personality?)))
        else {
            return Ok(None);
        };
        let HandlerTable { bytes, types } = HandlerTable::of(handlers, code.bytes.len() as u32);
        let declaration = &self.module.declarations[symbol.index()];
        let header = Role::Handlers.header_for(declaration, self.options.function_sections);
        let table = self.sections.append(header, 1, &bytes, bytes.len() as u64)?;
        for (at, global) in types {
            let word = self.word_for(global, places)?;
            self.distance(table, at, places.all[word])?;
        }
        Ok(Some([self.word_for(personality, places)?, places.add(table)]))
    }

    /// The tables are read-only, so a loader puts addresses in words that they lead to.
    fn word_for(&mut self, global: u32, places: &mut Places) -> Result<usize> {
        if let Some(&known) = places.words.get(&global) {
            return Ok(known);
        }
        let bytes = self.pointer_bytes;
        let word =
            self.sections.append(Role::Relocated.header(), bytes as u64, &[], bytes as u64)?;
        self.point(word, &Pointer::new(0, bytes, SymbolId(global)))?;
        let number = places.add(word);
        places.words.insert(global, number);
        Ok(number)
    }

    fn distance(&mut self, table: Place, within: usize, to: Place) -> Result<()> {
        let at = Place { offset: table.offset + within as u64, ..table };
        self.refer(at, self.datum(DISTANCE_BYTES, true)?, Goal::Place(to), 0);
        Ok(())
    }
}
