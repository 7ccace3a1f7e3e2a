//! Writes the sections and the symbols out.

use super::Object;
use super::symbols::{Entry, Home};
use crate::module::Group;
use crate::support::{Result, unsupported};
use object::write::StringId;
use object::write::elf::{FileHeader, Rel, SectionHeader, SectionIndex, Sym, SymbolIndex, Writer};
use object::{Endianness, elf};
use rustc_hash::FxHashMap;

/// A linker aligns by addresses, so the file need not spend more on it.
const MAX_FILE_ALIGN: u64 = 16;

struct GroupSection<'m> {
    group: &'m Group,
    signature: u32,
    members: Vec<usize>,
}

/// Where the parts of one section go.
struct Reserved {
    name: StringId,
    index: SectionIndex,
    offset: u64,
    relocations: Option<(StringId, SectionIndex, u64)>,
}

impl<'m> Object<'m> {
    /// Each is known by a symbol of its name.
    fn groups(&mut self) -> Vec<GroupSection<'m>> {
        let (mut groups, mut numbers) = (Vec::<GroupSection>::new(), FxHashMap::default());
        for (index, section) in self.sections.all.iter().enumerate() {
            let Some(group) = section.header.group else { continue };
            let number = *numbers.entry(group).or_insert_with(|| {
                let named = self
                    .symbols
                    .by_name
                    .get(&group.name[..])
                    .copied()
                    .filter(|&own| self.symbols.all[own as usize].is_needed);
                let home = Home::At(super::Place { section: index as u32, offset: 0 });
                let signature = named.unwrap_or_else(|| {
                    self.symbols.add(Entry::local(&group.name[..], home, elf::STT_NOTYPE))
                });
                groups.push(GroupSection { group, signature, members: Vec::new() });
                groups.len() - 1
            });
            groups[number].members.push(index);
        }
        groups
    }

    fn file_header(&self) -> FileHeader {
        let has_retained =
            self.sections.all.iter().any(|own| own.header.flags.contains(elf::SHF_GNU_RETAIN));
        let is_gnu =
            has_retained || self.symbols.all.iter().any(|own| own.kind == elf::STT_GNU_IFUNC);
        FileHeader {
            os_abi: if is_gnu { elf::ELFOSABI_GNU } else { elf::ELFOSABI_NONE },
            abi_version: 0,
            e_type: elf::ET_REL,
            e_machine: elf::Machine(self.native.settings.elf_machine as u16),
            e_entry: 0,
            e_flags: elf::FileFlags(self.native.settings.elf_flags),
        }
    }

    pub fn write(mut self) -> Result<Vec<u8>> {
        let groups = self.groups();
        let source = self
            .options
            .source_name
            .as_deref()
            .and_then(|path| path.rsplit(|&byte| byte == b'/').next())
            .filter(|name| !name.contains(&0));
        let source =
            source.map(|name| self.symbols.add(Entry::local(name, Home::Elsewhere, elf::STT_FILE)));
        let (sections, symbols, mut bytes) = (&self.sections.all, &self.symbols.all, Vec::new());
        let mut order: Vec<u32> =
            (0..symbols.len() as u32).filter(|&own| symbols[own as usize].is_needed).collect();
        order.sort_by_key(|&own| {
            (Some(own) != source, symbols[own as usize].binding != elf::STB_LOCAL)
        });
        let relocation_names: Vec<_> =
            sections.iter().map(|own| [b".rela", &own.header.name[..]].concat()).collect();
        let is_big_endian = self.module.subtarget.target().is_big_endian();
        let mut out = Writer::new(
            if is_big_endian { Endianness::Big } else { Endianness::Little },
            self.pointer_bytes == 8,
            &mut bytes,
        );

        out.reserve_file_header();
        let group_name = (!groups.is_empty()).then(|| out.add_section_name(b".group"));
        groups.iter().for_each(|_| _ = out.reserve_section_index());
        let reserved =
            sections.iter().zip(&relocation_names).map(|(section, relocation_name)| Reserved {
                name: out.add_section_name(&section.header.name),
                index: out.reserve_section_index(),
                offset: out.reserve(section.bytes.len() as u64, section.align.min(MAX_FILE_ALIGN)),
                relocations: (!section.relocations.is_empty()).then(|| {
                    (out.add_section_name(relocation_name), out.reserve_section_index(), 0)
                }),
            });
        let mut reserved: Vec<Reserved> = reserved.collect();
        let members = |group: &GroupSection| -> Vec<SectionIndex> {
            group
                .members
                .iter()
                .flat_map(|&own| {
                    [reserved[own].index]
                        .into_iter()
                        .chain(reserved[own].relocations.map(|own| own.1))
                })
                .collect()
        };
        let members: Vec<_> = groups
            .iter()
            .map(members)
            .map(|members| (out.reserve_comdat(members.len()), members))
            .collect();
        let section_of = |entry: &Entry| {
            if let Home::At(place) = entry.home {
                Some(reserved[place.section as usize].index)
            } else {
                None
            }
        };
        let (mut indices, mut names) = (vec![SymbolIndex(0); symbols.len()], Vec::new());
        out.reserve_null_symbol_index();
        for &own in &order {
            let entry = &symbols[own as usize];
            indices[own as usize] = out.reserve_symbol_index(section_of(entry));
            names.push((
                (!entry.name.is_empty()).then(|| out.add_string(&entry.name)),
                section_of(entry),
            ));
        }
        let table = out.reserve_symtab_section_index();
        out.reserve_symtab();
        if out.symtab_shndx_needed() {
            out.reserve_symtab_shndx_section_index();
        }
        out.reserve_symtab_shndx();
        out.reserve_strtab_section_index();
        out.reserve_strtab().map_err(too_large)?;
        for (section, reserved) in sections.iter().zip(&mut reserved) {
            reserved
                .relocations
                .iter_mut()
                .for_each(|own| own.2 = out.reserve_relocations(section.relocations.len(), true));
        }
        out.reserve_shstrtab_section_index();
        out.reserve_shstrtab().map_err(too_large)?;
        out.reserve_section_headers();

        out.write_file_header(&self.file_header()).map_err(too_large)?;
        for (section, reserved) in
            sections.iter().zip(&reserved).filter(|own| !own.0.bytes.is_empty())
        {
            out.pad_until(reserved.offset);
            out.write(&section.bytes);
        }
        for (group, (offset, members)) in groups.iter().zip(&members) {
            out.pad_until(*offset);
            if group.group.is_deduplicated {
                out.write_comdat_header()
            } else {
                out.write(&[0; 4])
            }
            members.iter().for_each(|&member| out.write_comdat_entry(member));
        }
        out.write_null_symbol();
        for (entry, (name, section)) in order.iter().map(|&own| &symbols[own as usize]).zip(names) {
            let (st_shndx, st_value) = match entry.home {
                Home::At(place) => (elf::SHN_UNDEF, place.offset),
                Home::Common(align) => (elf::SHN_COMMON, align),
                Home::Elsewhere => {
                    (if entry.kind == elf::STT_FILE { elf::SHN_ABS } else { elf::SHN_UNDEF }, 0)
                }
            };
            let (st_info, st_other) = (
                elf::SymbolInfo::new(entry.binding, entry.kind),
                elf::SymbolOther(0).with_visibility(entry.visibility),
            );
            out.write_symbol(&Sym {
                section: section.map(|own| own.0),
                st_name: out.string_offset(name),
                st_info,
                st_other,
                st_shndx,
                st_value,
                st_size: entry.size,
            });
        }
        out.write_symtab_shndx();
        out.write_strtab();
        for section in sections.iter().filter(|own| !own.relocations.is_empty()) {
            out.write_align_relocation();
            section.relocations.iter().for_each(|own| {
                out.write_relocation(true, &Rel { r_sym: indices[own.r_sym as usize].0, ..*own })
            });
        }
        out.write_shstrtab();

        out.write_null_section_header();
        for ((group, (offset, members)), name) in
            groups.iter().zip(&members).zip(group_name.into_iter().cycle())
        {
            out.write_comdat_section_header(
                name,
                table,
                indices[group.signature as usize],
                *offset,
                members.len(),
            );
        }
        let all = &reserved;
        for (section, reserved) in sections.iter().zip(all) {
            let grouped =
                if section.header.group.is_some() { elf::SHF_GROUP } else { elf::SectionFlags(0) };
            let header = SectionHeader {
                sh_name: out.section_name_offset(Some(reserved.name)),
                sh_type: section.header.kind,
                sh_flags: section.header.flags | grouped,
                sh_addr: section.address,
                sh_offset: reserved.offset,
                sh_size: section.size,
                sh_link: match section.header.associated.and_then(|own| symbols.get(own.index())) {
                    Some(&Entry { home: Home::At(place), .. }) => {
                        all[place.section as usize].index.0
                    }
                    _ => 0,
                },
                sh_info: 0,
                sh_addralign: section.align,
                sh_entsize: section.header.entry_bytes as u64,
            };
            out.write_section_header(&header);
            if let Some((name, _, sh_offset)) = reserved.relocations {
                let (word, sh_name) =
                    (self.pointer_bytes as u64, out.section_name_offset(Some(name)));
                let (sh_size, sh_flags) =
                    (3 * word * section.relocations.len() as u64, elf::SHF_INFO_LINK | grouped);
                let (sh_link, sh_info) = (table.0, reserved.index.0);
                out.write_section_header(&SectionHeader {
                    sh_name,
                    sh_type: elf::SHT_RELA,
                    sh_flags,
                    sh_addr: 0,
                    sh_offset,
                    sh_size,
                    sh_link,
                    sh_info,
                    sh_addralign: word,
                    sh_entsize: 3 * word,
                });
            }
        }
        out.write_symtab_section_header(
            1 + order.iter().filter(|&&own| symbols[own as usize].binding == elf::STB_LOCAL).count()
                as u32,
        );
        out.write_symtab_shndx_section_header();
        out.write_strtab_section_header();
        out.write_shstrtab_section_header();
        Ok(bytes)
    }
}

fn too_large(error: object::write::Error) -> isel_core::Error {
    unsupported(format!("the object cannot be written: {error}"))
}
