//! Unwind tables, in the form of `.eh_frame`.

use crate::code::Code;
use crate::isa::Isa;
use crate::support::{Result, unsupported};
use gimli::write::{
    Address, CallFrameInstruction, CommonInformationEntry, EhFrame, EndianVec,
    FrameDescriptionEntry, FrameTable, Writer,
};
use gimli::{DwEhPe, Encoding, Format, RunTimeEndian};

/// The size of the field that holds the distance to a function.
pub const DISTANCE_BYTES: u32 = 4;

pub struct Table {
    bytes: EndianVec<RunTimeEndian>,
    /// Where the distance to each function goes, and that function's number.
    pub starts: Vec<(usize, usize)>,
}

impl Table {
    pub fn of<'c>(isa: &Isa, functions: impl Iterator<Item = (usize, &'c Code)>) -> Result<Table> {
        let endian = if isa.tables.big_endian { RunTimeEndian::Big } else { RunTimeEndian::Little };
        let (mut frames, mut section) = (
            FrameTable::default(),
            EhFrame(Table { bytes: EndianVec::new(endian), starts: Vec::new() }),
        );
        let common = frames.add_cie(at_entry(isa)?);
        for (symbol, code) in functions {
            let Some(rules) = &code.unwind else { continue };
            let mut entry = FrameDescriptionEntry::new(
                Address::Symbol { symbol, addend: 0 },
                code.bytes.len() as u32,
            );
            rules.iter().cloned().for_each(|(offset, rule)| entry.add_instruction(offset, rule));
            frames.add_fde(common, entry);
        }
        frames
            .write_eh_frame(&mut section)
            .map_err(|error| unsupported(format!("the unwind table cannot be written: {error}")))?;
        Ok(section.0)
    }

    pub fn bytes(&self) -> &[u8] {
        self.bytes.slice()
    }
}

fn at_entry(isa: &Isa) -> Result<CommonInformationEntry> {
    let (return_address, word) = (isa.native()?.settings.return_address, isa.pointer_bytes());
    let numbers = [return_address.map(|own| own.register), isa.tables.stack_pointer]
        .map(|own| isa.dwarf_number(own?));
    let [Some(column), Some(stack_pointer)] = numbers else {
        return Err(unsupported("`dwarf` must number the return address and the stack pointer"));
    };
    let mut entry = CommonInformationEntry::new(
        Encoding { address_size: word as u8, format: Format::Dwarf32, version: 1 },
        1,
        -4,
        column,
    );
    entry.fde_address_encoding = gimli::DW_EH_PE_pcrel | gimli::DW_EH_PE_sdata4;
    let pushed = if return_address.is_some_and(|own| own.is_pushed) { word as i32 } else { 0 };
    entry.add_instruction(CallFrameInstruction::Cfa(stack_pointer, pushed));
    if pushed > 0 {
        entry.add_instruction(CallFrameInstruction::Offset(column, -pushed));
    }
    Ok(entry)
}

impl Writer for Table {
    type Endian = RunTimeEndian;

    fn endian(&self) -> RunTimeEndian {
        self.bytes.endian()
    }

    fn len(&self) -> usize {
        self.bytes.len()
    }

    fn write(&mut self, bytes: &[u8]) -> gimli::write::Result<()> {
        self.bytes.write(bytes)
    }

    fn write_at(&mut self, offset: usize, bytes: &[u8]) -> gimli::write::Result<()> {
        self.bytes.write_at(offset, bytes)
    }

    fn write_eh_pointer(&mut self, address: Address, _: DwEhPe, _: u8) -> gimli::write::Result<()> {
        let Address::Symbol { symbol, .. } = address else {
            return Err(gimli::write::Error::InvalidAddress);
        };
        self.starts.push((self.len(), symbol));
        self.write(&[0; DISTANCE_BYTES as usize])
    }
}
