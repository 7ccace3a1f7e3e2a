//! Fills in the addresses that the object itself knows, and leaves relocations for the others.

use super::Object;
use super::sections::{Header, Place, Role};
use super::symbols::{Entry, Home};
use crate::code::{Code, Referent};
use crate::module::{Constructor, Declaration, Definition, Pointer, SymbolId};
use crate::support::{Result, misuse, unsupported};
use isel_core::__private::{FixupInfo, Formula, TableEntry};
use isel_core::Symbol;
use isel_core::encode::Encoder;
use isel_core::machine::PooledConstant;
use object::elf;
use object::write::elf::Rel;

/// What an address is that of.
#[derive(Clone, Copy)]
pub enum Goal {
    Symbol(u32),
    Place(Place),
}

impl<'m> Object<'m> {
    pub fn relocate_definitions(&mut self) -> Result<()> {
        for (symbol, declaration, definition) in self.module.defined() {
            let Home::At(place) = self.symbols.all[symbol.index()].home else { continue };
            let outcome = match definition {
                Definition::Function(code) => self.relocate_code(declaration, code, place),
                Definition::Data(data) => data.pointers.iter().try_for_each(|own| {
                    self.point(Place { offset: place.offset + own.offset, ..place }, own)
                }),
                _ => Ok(()),
            };
            outcome.map_err(|error| self.module.blame(symbol, error))?;
        }
        let mut constructors = self.module.constructors.clone();
        constructors.sort_by_key(|own| own.priority);
        constructors.into_iter().try_for_each(|own| self.add_constructor(own))
    }

    pub fn declared(&self, symbol: SymbolId) -> Result<u32> {
        match self.module.declarations.get(symbol.index()).zip(self.symbols.all.get(symbol.index()))
        {
            Some((_, entry))
                if entry.home == Home::Elsewhere && entry.binding == elf::STB_LOCAL =>
            {
                Err(misuse(format!("`{}` is internal, but not defined", self.module.name(symbol))))
            }
            Some(_) => Ok(symbol.0),
            None => Err(misuse(format!("no symbol has the number {}", symbol.0))),
        }
    }

    /// Where a symbol is, if no linker can put another in its place.
    fn bound(&self, goal: Goal, from: Place) -> Option<Place> {
        let index = match goal {
            Goal::Place(place) => return Some(place),
            Goal::Symbol(index) => index as usize,
        };
        let Entry { home: Home::At(place), kind, binding, .. } = self.symbols.all[index] else {
            return None;
        };
        let is_from_code =
            self.sections.all[from.section as usize].header.flags.contains(elf::SHF_EXECINSTR);
        let is_local = binding == elf::STB_LOCAL
            || (is_from_code
                && self.module.declarations.get(index).is_some_and(|own| own.binds_locally));
        // The linker moves each piece of a mergeable section by itself, so an offset says too little.
        let is_plain = self.sections.all[place.section as usize].header.entry_bytes == 0
            && kind != elf::STT_GNU_IFUNC
            && kind != elf::STT_TLS;
        (is_local && is_plain).then_some(place)
    }

    fn fill(&mut self, at: Place, info: &FixupInfo, value: i64) -> bool {
        let code = self.sections.all[at.section as usize]
            .bytes
            .get_mut(at.offset as usize..)
            .filter(|code| code.len() >= info.bytes as usize);
        code.is_some_and(|code| {
            Encoder::fill(code, info, value, self.module.subtarget.target().is_big_endian())
        })
    }

    /// Gives the value, if that is known here.
    pub fn refer(
        &mut self,
        at: Place,
        info: &FixupInfo,
        goal: Goal,
        mut addend: i64,
    ) -> Option<i64> {
        let symbol = match (self.bound(goal, at).filter(|_| !info.is_listed), goal) {
            (Some(place), _) | (_, Goal::Place(place)) => {
                addend = addend.wrapping_add(place.offset as i64);
                let distance = addend.wrapping_sub(at.offset as i64);
                if info.formula == Formula::Relative
                    && place.section == at.section
                    && self.fill(at, info, distance)
                {
                    return Some(distance);
                }
                self.symbols.of_section(place.section)
            }
            (_, Goal::Symbol(symbol)) => symbol,
        };
        self.symbols.all[symbol as usize].is_needed = true;
        self.sections.all[at.section as usize].relocations.push(Rel {
            r_offset: at.offset,
            r_sym: symbol,
            r_type: elf::RelocationType(info.elf),
            r_addend: addend,
        });
        None
    }

    /// The fixup that writes an address, or its distance, as a plain number.
    pub fn datum(&self, bytes: u32, is_relative: bool) -> Result<&'static FixupInfo> {
        let formulas: &[_] =
            if is_relative { &[Formula::Relative] } else { &[Formula::Absolute, Formula::Low] };
        let found = self.native.fixups.iter().find(|own| {
            own.bytes as u32 == bytes && own.is_datum() && formulas.contains(&own.formula)
        });
        let what = if is_relative { "the distance of an address" } else { "an address" };
        found.ok_or_else(|| {
            unsupported(format!(
                "{} has no fixup for {what} in {bytes} bytes",
                self.module.subtarget.target().name()
            ))
        })
    }

    pub fn point(
        &mut self,
        at: Place,
        &Pointer { bytes, symbol, addend, minus, .. }: &Pointer,
    ) -> Result<()> {
        let goal = Goal::Symbol(self.declared(symbol)?);
        if self.sections.all[at.section as usize].header.kind == elf::SHT_NOBITS {
            return Err(unsupported("its section can hold only zeros"));
        }
        let Some(minus) = minus else {
            self.refer(at, self.datum(bytes, false)?, goal, addend);
            return Ok(());
        };
        match (
            self.symbols.all[symbol.index()].home,
            self.symbols.all[self.declared(minus)? as usize].home,
        ) {
            (_, Home::At(base)) if base.section == at.section => {
                self.refer(
                    at,
                    self.datum(bytes, true)?,
                    goal,
                    addend.wrapping_add(at.offset.wrapping_sub(base.offset) as i64),
                );
            }
            (Home::At(own), Home::At(base))
                if own.section == base.section
                    && self.sections.all[own.section as usize].header.entry_bytes == 0
                    && bytes <= 8 =>
            {
                let value = addend.wrapping_add(own.offset.wrapping_sub(base.offset) as i64);
                let field = &mut self.sections.all[at.section as usize].bytes[at.offset as usize..]
                    [..bytes as usize];
                field.copy_from_slice(&value.to_le_bytes()[..bytes as usize]);
                self.module.subtarget.target().is_big_endian().then(|| field.reverse());
            }
            _ => {
                return Err(unsupported(format!(
                    "no relocation subtracts the address of `{}`",
                    self.module.name(minus)
                )));
            }
        }
        Ok(())
    }

    fn pool(&mut self, constant: PooledConstant) -> Result<Goal> {
        let length = constant.ty.bytes() as usize;
        let mut bytes: Vec<u8> = constant.runs().flat_map(u128::to_le_bytes).collect();
        bytes.truncate(length);
        self.module.subtarget.target().is_big_endian().then(|| bytes.reverse());
        bytes.resize(length.next_power_of_two(), 0);
        if let Some(&symbol) = self.pooled.get(&bytes) {
            return Ok(Goal::Symbol(symbol));
        }
        let size = bytes.len() as u64;
        let place =
            self.sections.append(Role::Constants(size as u32).header(), size, &bytes, size)?;
        let symbol = self.symbols.add(Entry::local(
            format!(".Lconstant{}", self.pooled.len()).into_bytes(),
            Home::At(place),
            elf::STT_NOTYPE,
        ));
        self.pooled.insert(bytes, symbol);
        Ok(Goal::Symbol(symbol))
    }

    fn add_table(
        &mut self,
        declaration: &'m Declaration,
        code: &Code,
        start: Place,
        offsets: &[u32],
    ) -> Result<Place> {
        let (bytes, is_relative) = match code.subtarget.jump_tables().map(|own| own.entry) {
            Some(TableEntry::Address) => (self.pointer_bytes, false),
            Some(TableEntry::Distance(bytes)) => (bytes, true),
            _ => return Err(unsupported("only `llc` knows the entries of its jump tables")),
        };
        let role =
            if is_relative || self.options.is_absolute { Role::ReadOnly } else { Role::Relocated };
        let header = role.header_for(declaration, self.options.function_sections);
        let (table, info) = (
            self.sections.append(header, bytes as u64, &[], offsets.len() as u64 * bytes as u64)?,
            self.datum(bytes, is_relative)?,
        );
        for (within, &offset) in (0..).step_by(bytes as usize).zip(offsets) {
            let addend = offset as i64 + if is_relative { within as i64 } else { 0 };
            self.refer(
                Place { offset: table.offset + within, ..table },
                info,
                Goal::Place(start),
                addend,
            );
        }
        Ok(table)
    }

    fn relocate_code(
        &mut self,
        declaration: &'m Declaration,
        code: &'m Code,
        start: Place,
    ) -> Result<()> {
        let tables = code.tables.iter().map(|own| {
            if own.is_empty() { Ok(start) } else { self.add_table(declaration, code, start, own) }
        });
        let (tables, mut previous) = (tables.collect::<Result<Vec<_>>>()?, (start, None));
        for reference in &code.references {
            let (at, info) = (
                Place { offset: start.offset + reference.offset as u64, ..start },
                &self.native.fixups[reference.fixup.0 as usize],
            );
            if info.formula == Formula::Paired {
                self.pair(at, info, previous);
                continue;
            }
            let goal = match reference.to {
                Referent::Symbol(Symbol::Global(id)) => Goal::Symbol(self.declared(SymbolId(id))?),
                Referent::Symbol(Symbol::Library(index)) => Goal::Symbol(
                    self.symbols.named(code.library_functions[index as usize].as_bytes()),
                ),
                Referent::Library(name) => Goal::Symbol(self.symbols.named(name.as_bytes())),
                Referent::Symbol(Symbol::Constant(index)) => {
                    self.pool(code.constants[index as usize])?
                }
                Referent::Symbol(Symbol::JumpTable(index)) => Goal::Place(tables[index as usize]),
                _ => Goal::Place(start),
            };
            previous = (at, self.refer(at, info, goal, reference.addend));
        }
        Ok(())
    }

    /// Its relocation names the place of the one before it.
    fn pair(&mut self, at: Place, info: &FixupInfo, (place, value): (Place, Option<i64>)) {
        if value.is_none_or(|value| !self.fill(at, info, value)) {
            let r_sym = self.symbols.add(Entry::local(
                format!(".Lpair{}", self.symbols.all.len()).into_bytes(),
                Home::At(place),
                elf::STT_NOTYPE,
            ));
            self.sections.all[at.section as usize].relocations.push(Rel {
                r_offset: at.offset,
                r_sym,
                r_type: elf::RelocationType(info.elf),
                r_addend: 0,
            });
        }
    }

    fn add_constructor(
        &mut self,
        Constructor { function, is_destructor, priority, key }: Constructor,
    ) -> Result<()> {
        let key = key.map(|key| self.declared(key)).transpose()?.map(|key| key as usize);
        if key.is_some_and(|key| self.module.definitions[key].is_none()) {
            return Ok(());
        }
        let list = if is_destructor { ".fini_array" } else { ".init_array" };
        let name =
            if priority == u16::MAX { list.to_owned() } else { format!("{list}.{priority:05}") };
        let header = Header {
            group: key.and_then(|key| self.module.declarations[key].group.as_ref()),
            ..Header::named(name, elf::SHF_ALLOC)
        };
        let at = self.sections.append(
            header,
            self.pointer_bytes as u64,
            &[],
            self.pointer_bytes as u64,
        )?;
        self.point(at, &Pointer::new(0, self.pointer_bytes, function))
    }
}
