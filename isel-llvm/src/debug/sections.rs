//! The bytes of the sections, and the addresses in them that are still open.

use gimli::RunTimeEndian;
use gimli::write::{Dwarf, EndianVec, RelocateWriter, Relocation, RelocationTarget, Sections};
use isel_codegen::__private::{DebugGoal, DebugReference, DebugSection};
use isel_codegen::SymbolId;

/// `gimli` relocates only addresses. One with this addend stands for an offset in a thread's block.
pub const THREAD_OFFSET: i64 = i64::MIN;

#[derive(Clone)]
struct Section {
    bytes: EndianVec<RunTimeEndian>,
    relocations: Vec<Relocation>,
}

impl RelocateWriter for Section {
    type Writer = EndianVec<RunTimeEndian>;

    fn writer(&self) -> &Self::Writer {
        &self.bytes
    }

    fn writer_mut(&mut self) -> &mut Self::Writer {
        &mut self.bytes
    }

    fn relocate(&mut self, relocation: Relocation) {
        self.relocations.push(relocation);
    }
}

pub fn write(dwarf: &mut Dwarf, is_big_endian: bool) -> gimli::write::Result<Vec<DebugSection>> {
    let bytes =
        EndianVec::new(if is_big_endian { RunTimeEndian::Big } else { RunTimeEndian::Little });
    let (mut sections, mut all) =
        (Sections::new(Section { bytes, relocations: Vec::new() }), Vec::new());
    dwarf.write(&mut sections)?;
    sections.for_each_mut(|id, section| {
        let mut bytes = section.bytes.take();
        let reference = |&Relocation { offset, size, target, mut addend, .. }: &Relocation| {
            let goal = match target {
                RelocationTarget::Section(id) => DebugGoal::Section(id.name()),
                RelocationTarget::Symbol(symbol) if addend == THREAD_OFFSET => {
                    (bytes[offset - 1], addend) =
                        (if size == 8 { gimli::DW_OP_const8u } else { gimli::DW_OP_const4u }.0, 0);
                    DebugGoal::ThreadOffset(SymbolId(symbol as u32))
                }
                RelocationTarget::Symbol(symbol) => DebugGoal::Address(SymbolId(symbol as u32)),
            };
            DebugReference { offset: offset as u64, bytes: size, goal, addend }
        };
        let references = section.relocations.iter().map(reference).collect();
        all.extend((!bytes.is_empty()).then_some(DebugSection {
            name: id.name(),
            bytes,
            references,
        }));
        gimli::write::Result::Ok(())
    })?;
    Ok(all)
}
