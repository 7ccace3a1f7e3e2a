//! The sections of an object file, and which one each thing belongs in.

use super::ObjectOptions;
use crate::module::{Data, Declaration, Group, Linkage, SymbolId};
use crate::support::{Result, unsupported};
use object::elf::{self, SectionFlags, SectionType};
use rustc_hash::FxHashMap;

/// All of a section is in memory while it is written.
const MAX_BYTES: u64 = 1 << 32;

/// A place in a section.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Place {
    pub section: u32,
    pub offset: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Text,
    ReadOnly,
    /// Strings of characters of this size, with this alignment.
    Strings(u32, u64),
    Constants(u32),
    /// Read-only, once the loader has put addresses into it.
    Relocated,
    Data,
    Zeros,
    ThreadData,
    ThreadZeros,
    /// The tables of personality routines.
    Handlers,
}

/// What tells sections apart.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Header<'m> {
    pub name: Vec<u8>,
    pub kind: SectionType,
    pub flags: SectionFlags,
    pub entry_bytes: u32,
    pub group: Option<&'m Group>,
    /// The symbol with whose section it goes.
    pub associated: Option<SymbolId>,
}

pub struct Section<'m> {
    pub header: Header<'m>,
    pub align: u64,
    pub size: u64,
    /// Zero, unless it is in memory.
    pub address: u64,
    pub bytes: Vec<u8>,
    /// Each names its symbol by the number that [`Symbols`](super::symbols::Symbols) gave.
    pub relocations: Vec<object::write::elf::Rel>,
}

#[derive(Default)]
pub struct Sections<'m> {
    pub all: Vec<Section<'m>>,
    numbers: FxHashMap<Header<'m>, u32>,
}

impl Role {
    pub fn of(declaration: &Declaration, data: &Data, options: &ObjectOptions) -> Role {
        let is_zero = data.pointers.is_empty()
            && declaration.section.is_none()
            && data.bytes.iter().all(|&byte| byte == 0);
        let align = declaration.align_of(data);
        let is_mergeable = data.is_mergeable
            && declaration.section.is_none()
            && matches!(declaration.linkage, Linkage::Private | Linkage::Internal);
        match () {
            _ if declaration.is_thread_local => {
                if is_zero {
                    Role::ThreadZeros
                } else {
                    Role::ThreadData
                }
            }
            _ if !data.is_constant => {
                if is_zero {
                    Role::Zeros
                } else {
                    Role::Data
                }
            }
            _ if data.pointers.iter().any(|own| own.minus.is_none()) && !options.is_absolute => {
                Role::Relocated
            }
            _ if !is_mergeable
                || !data.pointers.is_empty()
                || declaration.group.is_some()
                || declaration.is_retained =>
            {
                Role::ReadOnly
            }
            _ if let Some(width) = string_width(data) => Role::Strings(width, align),
            _ if matches!(data.size, 4 | 8 | 16 | 32) && align <= data.size => {
                Role::Constants(data.size as u32)
            }
            _ => Role::ReadOnly,
        }
    }

    pub fn header<'m>(self) -> Header<'m> {
        let (writable, merged) = (elf::SHF_WRITE, elf::SHF_MERGE);
        let (name, flags, entry_bytes) = match self {
            Role::Text => (".text".into(), elf::SHF_EXECINSTR, 0),
            Role::ReadOnly => (".rodata".into(), elf::SHF_ALLOC, 0),
            Role::Strings(width, align) => {
                (format!(".rodata.str{width}.{align}"), merged | elf::SHF_STRINGS, width)
            }
            Role::Constants(size) => (format!(".rodata.cst{size}"), merged, size),
            Role::Relocated => (".data.rel.ro".into(), writable, 0),
            Role::Handlers => (".gcc_except_table".into(), elf::SHF_ALLOC, 0),
            Role::Data => (".data".into(), writable, 0),
            Role::Zeros => (".bss".into(), writable, 0),
            Role::ThreadData => (".tdata".into(), writable | elf::SHF_TLS, 0),
            Role::ThreadZeros => (".tbss".into(), writable | elf::SHF_TLS, 0),
        };
        Header { entry_bytes, ..Header::named(name, flags | elf::SHF_ALLOC) }
    }

    /// The section of a symbol, or of something that must be dropped with it.
    pub fn header_for<'m>(self, declaration: &'m Declaration, is_apart: bool) -> Header<'m> {
        let mut header = Header { group: declaration.group.as_ref(), ..self.header() };
        let is_apart = (is_apart && header.entry_bytes == 0)
            || header.group.is_some()
            || declaration.is_retained;
        if let Some(prefix) = &declaration.section_prefix {
            header.name.extend([b".", &prefix[..]].concat());
        }
        // The dot after a prefix keeps it apart from the name of a symbol.
        if is_apart || declaration.section_prefix.is_some() {
            header.name.push(b'.');
        }
        if is_apart {
            header.name.extend(&declaration.name);
        }
        header
    }
}

/// The size of its characters, if only the last one is zero.
fn string_width(data: &Data) -> Option<u32> {
    let width = data.element_bytes.filter(|width| matches!(width, 1 | 2 | 4))?;
    let is_zero = |character: &[u8]| character.iter().all(|&byte| byte == 0);
    let length = data.bytes.chunks(width as usize).take_while(|own| !is_zero(own)).count() as u64;
    ((length + 1) * width as u64 == data.size).then_some(width)
}

impl<'m> Header<'m> {
    /// Linkers go by some names, so those decide the type.
    pub fn named(name: impl Into<Vec<u8>>, mut flags: SectionFlags) -> Header<'m> {
        let name = name.into();
        let is = |start: &str| {
            name.strip_prefix(start.as_bytes()).is_some_and(|rest| matches!(rest, [] | [b'.', ..]))
        };
        let lists = [
            (".init_array", elf::SHT_INIT_ARRAY),
            (".fini_array", elf::SHT_FINI_ARRAY),
            (".preinit_array", elf::SHT_PREINIT_ARRAY),
        ];
        let kind = match lists.iter().find(|list| is(list.0)) {
            Some(list) => list.1,
            None if is(".bss") || is(".sbss") || is(".tbss") => elf::SHT_NOBITS,
            None if is(".note") => elf::SHT_NOTE,
            None => elf::SHT_PROGBITS,
        };
        if kind != elf::SHT_PROGBITS && kind != elf::SHT_NOTE {
            flags |= elf::SHF_WRITE;
        } else if is(".llvmbc") || is(".llvmcmd") {
            flags = elf::SHF_EXCLUDE;
        }
        Header { name, kind, flags, entry_bytes: 0, group: None, associated: None }
    }
}

impl<'m> Sections<'m> {
    /// Puts `size` bytes at the end of a section. Those beyond `bytes` are zero.
    pub fn append(
        &mut self,
        header: Header<'m>,
        align: u64,
        bytes: &[u8],
        size: u64,
    ) -> Result<Place> {
        let all = &mut self.all;
        let number = *self.numbers.entry(header).or_insert_with_key(|header| {
            all.push(Section {
                header: header.clone(),
                align: 1,
                size: 0,
                address: 0,
                bytes: Vec::new(),
                relocations: Vec::new(),
            });
            all.len() as u32 - 1
        });
        let section = &mut all[number as usize];
        let (offset, has_bytes) =
            (section.size.next_multiple_of(align), section.header.kind != elf::SHT_NOBITS);
        let fault = |problem: &str| {
            unsupported(format!("the section `{}` {problem}", section.header.name.escape_ascii()))
        };
        let end = offset
            .checked_add(size)
            .filter(|&end| end <= if has_bytes { MAX_BYTES } else { i64::MAX as u64 });
        let end = end.ok_or_else(|| fault("is too large"))?;
        if section.header.name.contains(&0) {
            return Err(fault("has a zero byte in its name"));
        } else if has_bytes {
            section.bytes.resize(offset as usize, 0);
            section.bytes.extend_from_slice(bytes);
            section.bytes.resize(end as usize, 0);
        } else if bytes.iter().any(|&byte| byte != 0) {
            return Err(fault("can hold only zeros"));
        }
        (section.size, section.align) = (end, section.align.max(align));
        Ok(Place { section: number, offset })
    }
}
