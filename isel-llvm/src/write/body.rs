//! Blocks, instructions and operands.

use super::function::{has_tables_in_place, is_fixed};
use super::text::{Hex, Page, Sink, put};
use super::{Annotations, Spellings};
use crate::body::Body;
use crate::read::Name;
use isel_core::machine::{
    Immediate, Instruction, MachineBlock, MachineFunction, MemoryAccess, Operand, Role,
    VirtualRegister,
};
use isel_core::{Block, Ordering, Symbol, Type};
use rustc_hash::FxHashSet;
use std::cell::OnceCell;

pub struct BodyWriter<'w> {
    pub function: &'w MachineFunction,
    pub spellings: &'w Spellings,
    pub out: &'w mut Vec<u8>,
}

impl BodyWriter<'_> {
    /// Gives the number of instructions.
    #[inline(never)]
    pub fn blocks(self, notes: Annotations) -> usize {
        let maybe_undefined = &OnceCell::new();
        let speller =
            Speller { function: self.function, spellings: self.spellings, maybe_undefined };
        let body = notes.body;
        if !body.locations.is_empty() || self.function.exceptions().is_some() {
            speller.annotated_blocks(self.out, notes);
            return self.function.instruction_count();
        }
        let (mut bytes, mut count) = ([0; Page::SIZE], 0);
        let mut page = Page::new(&mut bytes, self.out);
        for block in self.function.blocks() {
            speller.header(&mut page, block, body);
            count += block.instructions().len();
            for instruction in block.instructions() {
                speller.instruction(&mut page, instruction);
            }
        }
        page.buffer();
        count
    }
}

/// Each method that is given the page is inlined, and those for what is rare take its buffer.
#[derive(Clone, Copy)]
pub(super) struct Speller<'w> {
    pub function: &'w MachineFunction,
    pub spellings: &'w Spellings,
    /// Found when the first `FREEZE` asks.
    pub maybe_undefined: &'w OnceCell<FxHashSet<VirtualRegister>>,
}

impl Speller<'_> {
    #[inline(always)]
    pub fn header(self, out: &mut impl Sink, block: MachineBlock, body: &Body) {
        let index = block.id().index();
        put!(out, "  bb.", index);
        if block.is_landing_pad() {
            put!(out, " (landing-pad)");
        } else if block.is_address_taken() {
            let ir_block = &self.spellings.blocks[body.blocks[index].address as usize];
            put!(out, " (ir-block-address-taken ", &ir_block[..], ")");
        }
        // Without this line llc would guess, and let a block that never ends fall through.
        put!(out, ":\n    successors:");
        if let [only] = block.successors() {
            put!(out, " %bb.", only.block.index());
        } else {
            for (position, successor) in block.successors().iter().enumerate() {
                if position > 0 {
                    put!(out, ",");
                }
                let probability = Hex::<8>(successor.probability as u64);
                put!(out, " %bb.", successor.block.index(), "(0x", probability, ")");
            }
        }
        for (position, &register) in block.live_ins().iter().enumerate() {
            put!(out, if position == 0 { "\n    liveins: $" } else { ", $" });
            put!(out, self.function.target().register_name(register));
        }
        if block.id() == Block::ENTRY
            && self.spellings.pinned.is_some_and(|register| self.function.mentions(register))
        {
            put!(out, "\n    INLINEASM &\"\", 0");
        }
        put!(out, "\n");
    }

    #[inline(always)]
    pub fn instruction(self, out: &mut impl Sink, instruction: Instruction) {
        let is_result =
            |operand: &&_| matches!(operand, Operand::Def(_) | Operand::Physical(_, Role::Def));
        let all = instruction.operands();
        let (results, operands) = all.split_at(all.iter().take_while(is_result).count());
        put!(out, "    ");
        if self.spellings.is_unusual[instruction.opcode().0 as usize] {
            return self.unusual(out.buffer(), instruction, results.len());
        }
        self.head(out, instruction, results);
        if !operands.is_empty() {
            put!(out, " ");
            self.operands(out, operands);
        }
        self.tail(out, instruction);
    }

    /// All up to the opcode.
    #[inline(always)]
    pub fn head(self, out: &mut impl Sink, instruction: Instruction, results: &[Operand]) {
        if !results.is_empty() {
            match *results {
                [Operand::Physical(own, _)] if Some(own) != self.spellings.pinned => {
                    put!(out, self.spellings.registers[own.index()][Role::Use as usize])
                }
                [Operand::Physical(own, _)] => {
                    put!(out, "$", self.function.target().register_name(own))
                }
                _ => self.operands(out, results),
            }
            put!(out, " = ");
        }
        if instruction.is_float() {
            put!(out, "nofpexcept ");
        }
        put!(out, self.spellings.opcodes[instruction.opcode().0 as usize]);
    }

    #[inline(always)]
    pub fn tail(self, out: &mut impl Sink, instruction: Instruction) {
        if let Some(access) = instruction.memory_access() {
            self.memory_access(out, access);
        }
        put!(out, "\n");
    }

    #[inline(always)]
    fn operands(self, out: &mut impl Sink, operands: &[Operand]) {
        let mut separator = 0;
        for operand in operands {
            out.append_first(std::mem::replace(&mut separator, 2), b", ");
            self.operand(out, operand);
        }
    }

    #[inline(always)]
    pub fn operand(self, out: &mut impl Sink, operand: &Operand) {
        let Speller { function, spellings, .. } = self;
        let target = function.target();
        match *operand {
            Operand::Def(register) => {
                let class = &spellings.classes[function.class(register).0 as usize];
                put!(out, "%", register.index(), ":", *class);
            }
            Operand::Use(register) => put!(out, "%", register.index()),
            Operand::Part(register, part) => {
                put!(out, "%", register.index(), ".", target.subreg_name(part));
            }
            Operand::Physical(register, role) => {
                put!(out, spellings.registers[register.index()][role as usize])
            }
            Operand::Immediate(immediate) => self.immediate(out, immediate),
            Operand::Symbol { symbol, offset, relocation } => {
                if let Some(relocation) = relocation {
                    put!(out, "target-flags(", target.relocation_name(relocation), ") ");
                }
                self.symbol(out, symbol, offset);
            }
            Operand::Slot(slot) if is_fixed(&function.stack_objects()[slot.index()]) => {
                put!(out, "%fixed-stack.", slot.index());
            }
            Operand::Slot(slot) => put!(out, "%stack.", slot.index()),
            Operand::Block(block) => put!(out, "%bb.", block.index()),
            Operand::Subreg(part) => put!(out, "%subreg.", target.subreg_name(part)),
            Operand::Preserved(convention) => put!(out, target.preserved_registers(convention)),
            Operand::NoRegister => put!(out, "$noreg"),
            _ => unreachable!("{operand:?} has no spelling in MIR"),
        }
    }

    #[inline(always)]
    fn immediate(self, out: &mut impl Sink, immediate: Immediate) {
        let (ty, bits) = (self.function.immediate_type(immediate), immediate.value() as u64);
        if self.function.is_encoded(immediate) {
            for (index, value) in self.function.encode(immediate).enumerate() {
                out.append_first(if index > 0 { 2 } else { 0 }, b", ");
                put!(out, value);
            }
            return;
        }
        match ty {
            Type::F16 => put!(out, "half 0xH", Hex::<4>(bits)),
            Type::F32 => put!(out, "float 0x", Hex::<16>(as_double(bits as u32))),
            Type::F64 => put!(out, "double 0x", Hex::<16>(bits)),
            _ => put!(out, immediate.value()),
        }
    }

    #[inline(always)]
    fn symbol(self, out: &mut impl Sink, symbol: Symbol, offset: i32) {
        match symbol {
            Symbol::Global(id) => put!(out, self.spellings.globals[id as usize]),
            Symbol::Library(index) => {
                let name = self.function.library_functions()[index as usize].as_bytes();
                put!(out.buffer(), "&", Name::Text(name.into()));
            }
            Symbol::Constant(index) => put!(out, "%const.", index),
            Symbol::JumpTable(index) if has_tables_in_place(self.function) => {
                self.table_in_place(out.buffer(), index)
            }
            Symbol::JumpTable(index) => put!(out, "%jump-table.", index),
            _ => unreachable!("{symbol:?} has no spelling in MIR"),
        }
        if offset != 0 {
            put!(out, if offset < 0 { " - " } else { " + " }, offset.unsigned_abs());
        }
    }

    #[inline(always)]
    fn memory_access(self, out: &mut impl Sink, access: &MemoryAccess) {
        put!(out, " :: (");
        if access.volatile {
            put!(out, "volatile ");
        }
        if access.invariant {
            put!(out, "dereferenceable invariant ");
        }
        if access.reads {
            put!(out, "load ");
        }
        if access.writes {
            put!(out, "store ");
        }
        match access.ordering {
            Ordering::Plain => {}
            Ordering::Relaxed => put!(out, "monotonic "),
            ordering => put!(out, ordering.name(), " "),
        }
        put!(out, "(s", 8 * access.bytes, ")");
        if access.align != access.bytes {
            put!(out, ", align ", access.align);
        }
        if access.space != 0 {
            put!(out, ", addrspace ", access.space as u32);
        }
        put!(out, ")");
    }
}

/// IR writes a single as the double of equal value. A cast may change a NaN.
fn as_double(single: u32) -> u64 {
    let value = f32::from_bits(single);
    if value.is_nan() {
        (single as u64 >> 31) << 63 | 0x7ff << 52 | (single as u64 & 0x7f_ffff) << 29
    } else {
        (value as f64).to_bits()
    }
}
