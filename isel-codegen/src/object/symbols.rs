//! The symbol table of an object file.

use super::sections::Place;
use crate::module::{Declaration, Linkage, Visibility};
use crate::support::NONE;
use object::elf::{self, SymbolBind, SymbolType, SymbolVisibility};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    Elsewhere,
    At(Place),
    /// With its alignment.
    Common(u64),
}

#[derive(Clone)]
pub struct Entry<'m> {
    pub name: Cow<'m, [u8]>,
    pub home: Home,
    pub size: u64,
    pub kind: SymbolType,
    pub binding: SymbolBind,
    pub visibility: SymbolVisibility,
    /// Only these are written.
    pub is_needed: bool,
}

/// The module's symbols come first, and keep their numbers.
pub struct Symbols<'m> {
    pub all: Vec<Entry<'m>>,
    /// Those that have their names in the file.
    pub by_name: FxHashMap<&'m [u8], u32>,
    of_sections: Vec<u32>,
}

impl<'m> Entry<'m> {
    pub fn local(name: impl Into<Cow<'m, [u8]>>, home: Home, kind: SymbolType) -> Entry<'m> {
        Entry {
            name: name.into(),
            home,
            size: 0,
            kind,
            binding: elf::STB_LOCAL,
            visibility: elf::STV_DEFAULT,
            is_needed: true,
        }
    }

    fn of(declaration: &'m Declaration) -> Entry<'m> {
        let Declaration { name, linkage, .. } = declaration;
        Entry {
            name: if *linkage == Linkage::Private {
                [b".L", &name[..]].concat().into()
            } else {
                name.into()
            },
            home: Home::Elsewhere,
            size: 0,
            kind: if declaration.is_thread_local { elf::STT_TLS } else { elf::STT_NOTYPE },
            binding: match linkage {
                Linkage::Global | Linkage::Common => elf::STB_GLOBAL,
                Linkage::Weak => elf::STB_WEAK,
                Linkage::Internal | Linkage::Private => elf::STB_LOCAL,
            },
            visibility: match declaration.visibility {
                Visibility::Default => elf::STV_DEFAULT,
                Visibility::Protected => elf::STV_PROTECTED,
                Visibility::Hidden => elf::STV_HIDDEN,
            },
            is_needed: declaration.is_retained && *linkage != Linkage::Private,
        }
    }
}

impl<'m> Symbols<'m> {
    pub fn new(declarations: &'m [Declaration]) -> Symbols<'m> {
        Symbols {
            all: declarations.iter().map(Entry::of).collect(),
            by_name: FxHashMap::default(),
            of_sections: Vec::new(),
        }
    }

    pub fn add(&mut self, entry: Entry<'m>) -> u32 {
        self.all.push(entry);
        self.all.len() as u32 - 1
    }

    /// The module's symbol of this name, or else one from outside.
    pub fn named(&mut self, name: &'m [u8]) -> u32 {
        let all = &mut self.all;
        *self.by_name.entry(name).or_insert_with(|| {
            all.push(Entry {
                binding: elf::STB_GLOBAL,
                ..Entry::local(name, Home::Elsewhere, elf::STT_NOTYPE)
            });
            all.len() as u32 - 1
        })
    }

    pub fn of_section(&mut self, section: u32) -> u32 {
        self.of_sections.resize(self.of_sections.len().max(section as usize + 1), NONE);
        if self.of_sections[section as usize] == NONE {
            self.of_sections[section as usize] = self.add(Entry::local(
                &[][..],
                Home::At(Place { section, offset: 0 }),
                elf::STT_SECTION,
            ));
        }
        self.of_sections[section as usize]
    }
}
