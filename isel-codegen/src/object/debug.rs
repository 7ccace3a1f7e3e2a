//! The sections that debuggers read.

use super::Object;
use super::relocate::Goal;
use super::sections::{Header, Place};
use super::symbols::Home;
use crate::module::{DebugGoal, DebugReference};
use crate::support::{Result, misuse};
use isel_core::__private::{FixupInfo, Formula};
use object::elf;

impl Object<'_> {
    pub fn add_debug_sections(&mut self) -> Result<()> {
        let (all, mut starts) = (&self.module.debug_sections, Vec::new());
        for section in all {
            let mut header = Header::named(section.name, elf::SectionFlags(0));
            if section.name.ends_with("_str") {
                (header.flags, header.entry_bytes) = (elf::SHF_MERGE | elf::SHF_STRINGS, 1);
            }
            starts.push(self.sections.append(
                header,
                1,
                &section.bytes,
                section.bytes.len() as u64,
            )?);
        }
        for (section, &start) in all.iter().zip(&starts) {
            let mut fixups = [None; 9];
            for &DebugReference { offset, bytes, ref goal, addend } in &section.references {
                let mut info = match fixups[bytes as usize] {
                    Some(known) => known,
                    None => *fixups[bytes as usize].insert(*self.datum(bytes as u32, false)?),
                };
                let goal = match *goal {
                    // It is this definition that is described, even if another takes its place.
                    DebugGoal::Address(symbol) => match self.symbols.all[symbol.index()].home {
                        Home::At(place) if self.is_fixed(place) => Goal::Place(place),
                        _ => Goal::Symbol(self.declared(symbol)?),
                    },
                    DebugGoal::ThreadOffset(symbol) => {
                        let elf = self.native.settings.dwarf_thread_offset.unwrap_or_default();
                        info = FixupInfo { elf, formula: Formula::Linked, ..info };
                        Goal::Symbol(self.declared(symbol)?)
                    }
                    DebugGoal::Section(name) => {
                        let index = all.iter().position(|own| own.name == name);
                        Goal::Place(
                            starts[index.ok_or_else(|| misuse(format!("there is no `{name}`")))?],
                        )
                    }
                };
                self.refer(Place { offset, ..start }, &info, goal, addend);
            }
        }
        Ok(())
    }

    /// A linker moves each piece of a mergeable section by itself.
    fn is_fixed(&self, place: Place) -> bool {
        self.sections.all[place.section as usize].header.entry_bytes == 0
    }
}
