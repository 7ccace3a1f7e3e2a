//! Blocks, instructions and operands.

use super::Spellings;
use super::function::is_fixed;
use super::text::{Hex, put};
use crate::body::Body;
use isel_core::machine::{
    Immediate, Instruction, MachineBlock, MachineFunction, MemoryAccess, Operand, Role,
};
use isel_core::{Block, Opcode, Ordering, Symbol, Type};

/// The numbers by which LLVM's `INLINEASM` describes itself and each operand.
mod inline_asm {
    pub const HAS_SIDE_EFFECTS: u32 = 1;
    pub const LOADS_AND_STORES: u32 = 8 | 16;
    pub const REGISTER_USE: u32 = 1 << 3 | 1;
    pub const REGISTER_DEF: u32 = 1 << 3 | 2;

    pub fn tied_use(result: usize) -> u32 {
        1 << 31 | (result as u32) << 16 | REGISTER_USE
    }

    /// The template and the properties come first, and a number precedes each register.
    pub fn position_of_result(result: usize) -> usize {
        3 + 2 * result
    }
}

pub struct BodyWriter<'w> {
    pub function: &'w MachineFunction,
    pub spellings: &'w Spellings,
    pub out: &'w mut Vec<u8>,
}

impl BodyWriter<'_> {
    /// Gives the number of instructions.
    pub fn blocks(&mut self, body: &Body) -> usize {
        let mut count = 0;
        for block in self.function.blocks() {
            self.header(block, body);
            count += block.instructions().len();
            block.instructions().for_each(|instruction| self.instruction(instruction));
        }
        count
    }

    fn header(&mut self, block: MachineBlock, body: &Body) {
        let index = block.id().index();
        put!(self.out, "  bb.", index);
        if block.is_address_taken() {
            let ir_block = &self.spellings.blocks[body.blocks[index].address as usize];
            put!(self.out, " (ir-block-address-taken ", &ir_block[..], ")");
        }
        // Without this line llc would guess, and let a block that never ends fall through.
        put!(self.out, ":\n    successors:");
        if let [only] = block.successors() {
            put!(self.out, " %bb.", only.block.index());
        } else {
            for (position, successor) in block.successors().iter().enumerate() {
                if position > 0 {
                    put!(self.out, ",");
                }
                let probability = Hex(successor.probability as u64, 8);
                put!(self.out, " %bb.", successor.block.index(), "(0x", probability, ")");
            }
        }
        if block.id() == Block::ENTRY {
            for (position, &register) in self.function.live_ins().iter().enumerate() {
                put!(self.out, if position == 0 { "\n    liveins: $" } else { ", $" });
                put!(self.out, self.function.target().register_name(register));
            }
        }
        put!(self.out, "\n");
    }

    #[inline]
    fn instruction(&mut self, instruction: Instruction) {
        let is_result =
            |operand: &&_| matches!(operand, Operand::Def(_) | Operand::Physical(_, Role::Def));
        let all = instruction.operands();
        let (results, operands) = all.split_at(all.iter().take_while(is_result).count());
        put!(self.out, "    ");
        if instruction.opcode() == Opcode::BARRIER {
            return self.barrier(results, operands);
        }
        if !results.is_empty() {
            self.operands(results);
            put!(self.out, " = ");
        }
        if instruction.is_float() {
            put!(self.out, "nofpexcept ");
        }
        put!(self.out, instruction.name());
        if !operands.is_empty() {
            put!(self.out, " ");
            self.operands(operands);
        }
        if let Some(access) = instruction.memory_access() {
            self.memory_access(access);
        }
        put!(self.out, "\n");
    }

    fn barrier(&mut self, results: &[Operand], operands: &[Operand]) {
        let keeps_memory = matches!(operands[0], Operand::Immediate(flag) if flag.value() == 0);
        let memory = if keeps_memory { 0 } else { inline_asm::LOADS_AND_STORES };
        put!(self.out, "INLINEASM &\"\", ", inline_asm::HAS_SIDE_EFFECTS | memory);
        for result in results {
            put!(self.out, ", ", inline_asm::REGISTER_DEF, ", def ");
            self.operand(result);
        }
        for (index, input) in operands[1..].iter().enumerate() {
            let is_tied = index < results.len();
            let kind = if is_tied { inline_asm::tied_use(index) } else { inline_asm::REGISTER_USE };
            put!(self.out, ", ", kind, ", ");
            self.operand(input);
            if is_tied {
                put!(self.out, "(tied-def ", inline_asm::position_of_result(index), ")");
            }
        }
        put!(self.out, "\n");
    }

    #[inline]
    fn operands(&mut self, operands: &[Operand]) {
        for (index, operand) in operands.iter().enumerate() {
            if index > 0 {
                put!(self.out, ", ");
            }
            self.operand(operand);
        }
    }

    #[inline]
    fn operand(&mut self, operand: &Operand) {
        let (function, out) = (self.function, &mut *self.out);
        let target = function.target();
        match *operand {
            Operand::Def(register) => {
                put!(out, "%", register.index(), ":", target.class_name(function.class(register)));
            }
            Operand::Use(register) => put!(out, "%", register.index()),
            Operand::Part(register, part) => {
                put!(out, "%", register.index(), ".", target.subreg_name(part));
            }
            Operand::Physical(register, role) => {
                match role {
                    Role::ImplicitUse => put!(out, "implicit $"),
                    Role::ImplicitDef => put!(out, "implicit-def $"),
                    Role::Clobber => put!(out, "implicit-def dead $"),
                    _ => put!(out, "$"),
                }
                put!(out, target.register_name(register));
            }
            Operand::Immediate(immediate) => self.immediate(immediate),
            Operand::Symbol { symbol, offset, relocation } => {
                if let Some(relocation) = relocation {
                    put!(out, "target-flags(", target.relocation_name(relocation), ") ");
                }
                self.symbol(symbol, offset);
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

    #[inline]
    fn immediate(&mut self, immediate: Immediate) {
        let (ty, bits) = (self.function.immediate_type(immediate), immediate.value() as u64);
        if self.function.is_encoded(immediate) {
            for (index, value) in self.function.encode(immediate).enumerate() {
                put!(self.out, if index > 0 { ", " } else { "" }, value);
            }
            return;
        }
        match ty {
            Type::F16 => put!(self.out, "half 0xH", Hex(bits, 4)),
            Type::F32 => put!(self.out, "float 0x", Hex(as_double(bits as u32), 16)),
            Type::F64 => put!(self.out, "double 0x", Hex(bits, 16)),
            _ => put!(self.out, immediate.value()),
        }
    }

    fn symbol(&mut self, symbol: Symbol, offset: i32) {
        match symbol {
            Symbol::Global(id) => put!(self.out, &self.spellings.globals[id as usize][..]),
            Symbol::Library(index) => {
                put!(self.out, "&", self.function.library_functions()[index as usize].as_str());
            }
            Symbol::Constant(index) => put!(self.out, "%const.", index),
            Symbol::JumpTable(index) => put!(self.out, "%jump-table.", index),
            _ => unreachable!("{symbol:?} has no spelling in MIR"),
        }
        if offset != 0 {
            put!(self.out, if offset < 0 { " - " } else { " + " }, offset.unsigned_abs());
        }
    }

    #[inline]
    fn memory_access(&mut self, access: &MemoryAccess) {
        let out = &mut *self.out;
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
