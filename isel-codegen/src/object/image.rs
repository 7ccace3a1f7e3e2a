//! A module linked in memory, for a JIT: first its code, then its constants, then its variables.

use super::sections::{Header, Section};
use super::symbols::{Entry, Home};
use super::{Object, ObjectOptions, UNWIND_SECTION};
use crate::module::{Definition, Module, SymbolId};
use crate::support::{NONE, Result, misuse, unsupported};
use isel_core::__private::{FixupInfo, Formula};
use isel_core::encode::Encoder;
use object::elf;
use object::write::elf::Rel;
use std::ops::Range;

/// What a `page` fixup counts in.
const PAGE_MASK: u64 = !0xfff;
/// A stub is its code, and then its address, which is also the entry of a global offset table.
const STUB_BYTES: u64 = 16;
const STUB_CODE_BYTES: usize = 8;
/// Nothing in a module may be out of the reach of its code.
const MAX_BYTES: u64 = 1 << 31;

/// How calls reach any address on a machine.
pub struct Stub {
    /// Jumps to the address that follows it.
    pub code: [u8; STUB_CODE_BYTES],
    /// The relocations of calls that may go through it.
    pub calls: &'static [u32],
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Segment {
    Code,
    Constants,
    Variables,
}

/// A symbol that the module defines.
pub struct Defined<'m> {
    pub symbol: SymbolId,
    pub name: &'m [u8],
    pub addresses: Range<u64>,
    pub is_code: bool,
    pub is_exported: bool,
    pub is_weak: bool,
}

pub struct Image<'m> {
    object: Object<'m>,
    stub: &'m Stub,
    /// Where each section starts, and each symbol lies. Linking adds the image's address.
    starts: Vec<u64>,
    addresses: Vec<u64>,
    /// For each symbol, the number of its stub.
    stubs: Vec<u32>,
    first_stub: u64,
    base: u64,
    /// Where the code, the constants and the variables end. Each is a multiple of the page.
    pub ends: [u64; 3],
    pub align: u64,
}

impl Module {
    #[doc(hidden)]
    pub fn image<'m>(&'m self, stub: &'m Stub, page: u64) -> Result<Image<'m>> {
        const OPTIONS: &ObjectOptions = &ObjectOptions::DEFAULT;
        let mut object = Object::of(self, OPTIONS)?;
        if object.sections.all.last().is_some_and(|last| last.header.name == UNWIND_SECTION) {
            // An unwinder reads until a length of zero.
            object.sections.append(Header::named(UNWIND_SECTION, elf::SHF_ALLOC), 4, &[], 4)?;
        }
        let (sections, symbols) = (object.sections.all.len(), object.symbols.all.len());
        let (starts, addresses, stubs) = (vec![0; sections], vec![0; symbols], vec![NONE; symbols]);
        let mut image = Image {
            object,
            stub,
            starts,
            addresses,
            stubs,
            first_stub: 0,
            base: 0,
            ends: [0; 3],
            align: page,
        };
        image.refuse_what_needs_a_loader()?;
        image.lay_out(page)?;
        Ok(image)
    }
}

impl<'m> Image<'m> {
    fn refuse_what_needs_a_loader(&self) -> Result<()> {
        let module = self.object.module;
        for (index, entry) in (0..).zip(&self.object.symbols.all) {
            let what = match entry.kind {
                elf::STT_TLS if entry.is_needed || entry.home != Home::Elsewhere => {
                    "a thread-local variable"
                }
                elf::STT_GNU_IFUNC => "an ifunc",
                _ => continue,
            };
            return Err(
                module.blame(SymbolId(index), unsupported(format!("a JIT cannot map {what}")))
            );
        }
        let mut names = self.object.sections.all.iter().map(|own| &own.header.name);
        match names.find(|name| name.starts_with(b".ctors") || name.starts_with(b".dtors")) {
            Some(name) => Err(unsupported(format!("a JIT does not run `{}`", name.escape_ascii()))),
            None => Ok(()),
        }
    }

    fn fixup(&self, relocation: &Rel) -> &'static FixupInfo {
        let found = self.object.native.fixups.iter().find(|own| own.elf == relocation.r_type.0);
        found.expect("a fixup has made the relocation")
    }

    /// Gives their number.
    fn number_stubs(&mut self) -> u64 {
        let mut count = 0;
        let mapped =
            self.object.sections.all.iter().filter(|own| own.header.flags.contains(elf::SHF_ALLOC));
        for relocation in mapped.flat_map(|own| &own.relocations) {
            let (info, symbol) = (self.fixup(relocation), relocation.r_sym as usize);
            let may_be_far = self.object.symbols.all[symbol].home == Home::Elsewhere
                && self.stub.calls.contains(&info.elf);
            if (info.is_listed || may_be_far) && self.stubs[symbol] == NONE {
                (self.stubs[symbol], count) = (count, count + 1);
            }
        }
        count as u64
    }

    fn lay_out(&mut self, page: u64) -> Result<()> {
        let is_constant =
            |own: (_, _, &Definition)| matches!(own.2, Definition::Data(data) if data.is_constant);
        // A user's bytes must not be executable. The functions' own tables may share their page.
        let has_constants = self.object.module.defined().any(is_constant);
        let (stubs, mut end) = (self.number_stubs(), 0u64);
        let mut reserve = |size: u64, align: u64| {
            self.align = self.align.max(align);
            let start = end.min(MAX_BYTES).next_multiple_of(align);
            end = start.saturating_add(size);
            start
        };
        for segment in [Segment::Code, Segment::Constants, Segment::Variables] {
            for (section, start) in self.object.sections.all.iter().zip(&mut self.starts) {
                if segment_of(section, has_constants) == Some(segment) {
                    *start = reserve(section.size, section.align);
                }
            }
            if segment == Segment::Code {
                self.first_stub = reserve(stubs * STUB_BYTES, STUB_BYTES);
            }
            for (entry, address) in self.object.symbols.all.iter().zip(&mut self.addresses) {
                if let (Home::Common(align), Segment::Variables) = (entry.home, segment) {
                    *address = reserve(entry.size.max(1), align);
                }
            }
            self.ends[segment as usize] = reserve(0, page);
        }
        match end < MAX_BYTES {
            true => Ok(()),
            false => Err(unsupported("a module in memory must be smaller than 2 GiB")),
        }
    }

    /// Writes it into zeroed memory at its final address. `find` gives what it does not define.
    pub fn link(
        &mut self,
        memory: &mut [u8],
        mut find: impl FnMut(&[u8]) -> Option<u64>,
    ) -> Result<()> {
        let (base, mut missing) = (memory.as_ptr() as u64, Vec::new());
        self.base = base;
        for (start, section) in self.starts.iter_mut().zip(&self.object.sections.all) {
            *start += if section.header.flags.contains(elf::SHF_ALLOC) { base } else { 0 };
        }
        for (index, entry) in self.object.symbols.all.iter().enumerate() {
            self.addresses[index] = match entry.home {
                Home::At(place) => self.starts[place.section as usize].wrapping_add(place.offset),
                Home::Common(_) => base + self.addresses[index],
                Home::Elsewhere if !entry.is_needed => 0,
                Home::Elsewhere if let Some(bound) = self.section_bound(&entry.name)? => bound,
                Home::Elsewhere => find(&entry.name).unwrap_or_else(|| {
                    missing.extend((entry.binding != elf::STB_WEAK).then_some(entry));
                    0
                }),
            };
        }
        if !missing.is_empty() {
            return Err(unresolved(&missing));
        }
        for (&stub, address) in self.stubs.iter().zip(&self.addresses).filter(|own| *own.0 != NONE)
        {
            let place = &mut memory[(self.first_stub + stub as u64 * STUB_BYTES) as usize..];
            place[..STUB_BYTES as usize]
                .copy_from_slice([self.stub.code, address.to_ne_bytes()].as_flattened());
        }
        for (section, &start) in self.object.sections.all.iter().zip(&self.starts) {
            if section.header.flags.contains(elf::SHF_ALLOC) {
                let bytes = &mut memory[(start - base) as usize..][..section.bytes.len()];
                bytes.copy_from_slice(&section.bytes);
                section.relocations.iter().try_for_each(|own| self.relocate(bytes, own))?;
            }
        }
        Ok(())
    }

    /// A linker defines `__start_NAME` and `__stop_NAME` for each section.
    fn section_bound(&self, symbol: &[u8]) -> Result<Option<u64>> {
        let first = symbol.strip_prefix(b"__start_");
        let Some(name) = first.or(symbol.strip_prefix(b"__stop_")) else { return Ok(None) };
        let mut named = self
            .object
            .sections
            .all
            .iter()
            .zip(&self.starts)
            .filter(|own| own.0.header.name == name);
        match (named.next(), named.next()) {
            (Some((section, start)), None) => Ok(Some(start + first.map_or(section.size, |_| 0))),
            (None, _) => Ok(None),
            _ => Err(unsupported(format!(
                "the section `{}` has members of several kinds",
                name.escape_ascii()
            ))),
        }
    }

    fn relocate(&self, section: &mut [u8], relocation: &Rel) -> Result<()> {
        let (info, symbol) = (self.fixup(relocation), relocation.r_sym as usize);
        let field = &mut section[relocation.r_offset as usize..];
        let (place, is_big_endian) = (field.as_ptr() as u64, cfg!(target_endian = "big"));
        let mut fill = |goal: u64| {
            let goal = goal.wrapping_add_signed(relocation.r_addend);
            let value = match info.formula {
                Formula::Relative => goal.wrapping_sub(place),
                Formula::Page => (goal & PAGE_MASK).wrapping_sub(place & PAGE_MASK),
                _ => goal,
            };
            Encoder::fill(field, info, value as i64, is_big_endian)
        };
        let stub = self.base + self.first_stub + self.stubs[symbol] as u64 * STUB_BYTES;
        let may_call_stub = self.stubs[symbol] != NONE && self.stub.calls.contains(&info.elf);
        let is_filled = match info.is_listed {
            true => fill(stub + STUB_CODE_BYTES as u64),
            false => fill(self.addresses[symbol]) || (may_call_stub && fill(stub)),
        };
        if is_filled {
            return Ok(());
        }
        let entry = &self.object.symbols.all[symbol];
        let advice = match entry.home {
            Home::Elsewhere => "; only what the module defines can be `local`",
            _ => "; is the code position-independent?",
        };
        let name = entry.name.escape_ascii();
        Err(unsupported(format!("the address of `{name}` does not fit in `{}`{advice}", info.name)))
    }

    /// After linking, as are the following.
    pub fn defined(&self) -> impl Iterator<Item = Defined<'m>> {
        self.object.module.defined().map(|(symbol, declaration, _)| {
            let (entry, start) =
                (&self.object.symbols.all[symbol.index()], self.addresses[symbol.index()]);
            Defined {
                symbol,
                name: &declaration.name,
                addresses: start..start.wrapping_add(entry.size),
                is_code: entry.kind == elf::STT_FUNC,
                is_weak: entry.binding == elf::STB_WEAK,
                is_exported: entry.binding != elf::STB_LOCAL && entry.visibility != elf::STV_HIDDEN,
            }
        })
    }

    pub fn unwind_table(&self) -> Option<u64> {
        let last = self.object.sections.all.last().zip(self.starts.last());
        last.filter(|own| own.0.header.name == UNWIND_SECTION).map(|own| *own.1)
    }

    /// Where in its memory the constructors or the destructors are listed, by rising priority.
    pub fn lists(&self, of_destructors: bool) -> Vec<Range<usize>> {
        let kinds: &[_] = match of_destructors {
            true => &[elf::SHT_FINI_ARRAY],
            false => &[elf::SHT_PREINIT_ARRAY, elf::SHT_INIT_ARRAY],
        };
        let ranked =
            self.object.sections.all.iter().zip(&self.starts).filter_map(|(own, start)| {
                let kind = kinds.iter().position(|&kind| kind == own.header.kind)?;
                let ending = own.header.name.rsplit(|&byte| byte == b'.').next()?;
                let priority = String::from_utf8_lossy(ending).parse().unwrap_or(u32::MAX);
                Some((kind, priority, (start - self.base) as usize, own.size as usize))
            });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_unstable();
        ranked.into_iter().map(|(.., start, size)| start..start + size).collect()
    }

    /// An object that tells a debugger where the symbols and the unwind table are.
    pub fn into_object(mut self, memory: &[u8]) -> Result<Vec<u8>> {
        for index in 0..self.object.sections.all.len() {
            let (section, start) = (&mut self.object.sections.all[index], self.starts[index]);
            let relocations = std::mem::take(&mut section.relocations);
            if !section.header.flags.contains(elf::SHF_ALLOC) {
                let mut bytes = std::mem::take(&mut section.bytes);
                relocations.iter().try_for_each(|own| self.relocate(&mut bytes, own))?;
                self.object.sections.all[index].bytes = bytes;
            } else {
                let linked = &memory[(start - self.base) as usize..];
                let length = section.bytes.len();
                section.bytes.copy_from_slice(&linked[..length]);
                section.address = start;
            }
        }
        for entry in &mut self.object.symbols.all {
            entry.is_needed &= matches!(entry.home, Home::At(_));
        }
        self.object.write()
    }
}

fn segment_of(section: &Section, has_constants: bool) -> Option<Segment> {
    let Header { name, flags, .. } = &section.header;
    let is_written = flags.contains(elf::SHF_WRITE) && !name.starts_with(b".data.rel.ro");
    match () {
        _ if !flags.contains(elf::SHF_ALLOC) => None,
        _ if is_written => Some(Segment::Variables),
        _ if has_constants && !flags.contains(elf::SHF_EXECINSTR) => Some(Segment::Constants),
        _ => Some(Segment::Code),
    }
}

fn unresolved(missing: &[&Entry]) -> isel_core::Error {
    const MOST_SHOWN: usize = 10;
    let names = missing.iter().take(MOST_SHOWN).map(|own| format!("`{}`", own.name.escape_ascii()));
    let mut message = format!("nothing defines {}", names.collect::<Vec<_>>().join(", "));
    if missing.len() > MOST_SHOWN {
        message += &format!(" and {} more", missing.len() - MOST_SHOWN);
    }
    misuse(message)
}
