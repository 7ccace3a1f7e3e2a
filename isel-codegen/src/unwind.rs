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
pub const DISTANCE: DwEhPe = DwEhPe(gimli::DW_EH_PE_pcrel.0 | gimli::DW_EH_PE_sdata4.0);

pub struct Table {
    bytes: EndianVec<RunTimeEndian>,
    /// Where each distance goes, and the number of what it is the distance to.
    pub distances: Vec<(usize, usize)>,
}

/// A function, with the numbers of the places that its entry names.
pub struct Function<'c> {
    pub code: &'c Code,
    pub start: usize,
    /// A word with the address of its personality routine, and that routine's table.
    pub handlers: Option<[usize; 2]>,
}

impl Table {
    pub fn of(isa: &Isa, functions: &[Function]) -> Result<Table> {
        let endian = if isa.tables.big_endian { RunTimeEndian::Big } else { RunTimeEndian::Little };
        let (mut frames, mut section) = (
            FrameTable::default(),
            EhFrame(Table { bytes: EndianVec::new(endian), distances: Vec::new() }),
        );
        let (plain, address) = (at_entry(isa)?, |symbol| Address::Symbol { symbol, addend: 0 });
        let usual = frames.add_cie(plain.clone());
        for &Function { code, start, handlers } in functions {
            let (mut entry, mut common) =
                (FrameDescriptionEntry::new(address(start), code.bytes.len() as u32), usual);
            if let Some([personality, table]) = handlers {
                let mut own = plain.clone();
                own.personality = Some((gimli::DW_EH_PE_indirect | DISTANCE, address(personality)));
                (own.lsda_encoding, entry.lsda) = (Some(DISTANCE), Some(address(table)));
                common = frames.add_cie(own);
            }
            let rules = code.unwind.iter().flatten().cloned();
            rules.for_each(|(offset, rule)| entry.add_instruction(offset, rule));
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
    entry.fde_address_encoding = DISTANCE;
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
        self.distances.push((self.len(), symbol));
        self.write(&[0; DISTANCE_BYTES as usize])
    }
}
