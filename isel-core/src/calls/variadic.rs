//! Unnamed arguments: saving them, and `va_list`.

use super::CallLowering;
use super::assign::{Assignment, Step};
use super::form::{Form, Values};
use super::places::Places;
use crate::graph::{Access, Value};
use crate::machine::StackSlot;
use crate::target::convention::{ConventionInfo, VaField};
use crate::target::{Parameter, Passing, Signature};
use isel_ops::convention::Switches;
use isel_ops::{Op, Type};

/// What a variadic function's entry leaves for `va_start`.
#[derive(Clone)]
pub(super) struct Variadic {
    /// The first unnamed argument that is in no bank.
    stack: StackSlot,
    saved: Vec<SavedBank>,
}

/// Where the unnamed registers of a bank are saved.
#[derive(Clone, Copy)]
struct SavedBank {
    slot: StackSlot,
    /// The offset of the first of them in that slot.
    start: u64,
    size: u64,
    /// How many registers the named arguments take.
    taken: usize,
}

/// `va_arg` finds no more of a register than this.
const MAX_SAVED_BITS: u32 = 128;

/// What a value is aligned to in a buffer of unnamed arguments.
pub(super) fn natural_align(ty: Type) -> u32 {
    let size = ty.bytes().next_power_of_two();
    if ty.is_vector() { size } else { size.min(16) }
}

impl CallLowering<'_> {
    pub(super) fn save_unnamed(&mut self, info: &ConventionInfo, places: &Places) {
        let first = places.next_offset();
        let in_words = (info.stack_offset as i32 - first).max(0) as u32;
        let stack = self.argument_slot(first, in_words.max(info.slot) as u64, false);
        let address = self.legalizer.slot_address(stack);
        self.save_words(info, first, in_words, address);

        let area = info.va_list.iter().find_map(|field| match *field {
            VaField::Saved(offsets) => {
                Some((self.legalizer.stack_slot(0, info.slot as u64), offsets))
            }
            _ => None,
        });
        let is_saved = |bank: usize| match area {
            Some((_, offsets)) => bank < offsets.len(),
            None => info.va_list.len() > 1,
        };
        let (mut saved, mut stores) = (Vec::new(), Vec::new());
        let banks =
            info.arguments.iter().zip(places.uses.iter().map(|bank| bank.taken)).enumerate();
        for (index, (bank, taken)) in banks.filter(|bank| is_saved(bank.0)) {
            let widest = bank
                .iter()
                .filter(|row| {
                    self.legalizer.legality.is_legal(row.0) && row.0.bits() <= MAX_SAVED_BITS
                })
                .max_by_key(|row| row.0.bits());
            let (ty, registers) = widest
                .map_or((Type::I8, &[][..]), |row| (row.0, row.1.get(taken..).unwrap_or(&[])));
            let (bytes, size) = (ty.bytes() as u64, ty.bytes() as u64 * registers.len() as u64);
            let (slot, start) = match area {
                Some((slot, offsets)) => (slot, offsets[index] as u64 + taken as u64 * bytes),
                None => (self.legalizer.stack_slot(size, bytes), 0),
            };
            let object = &mut self.legalizer.graph.dag.frame.objects[slot.index()];
            (object.size, object.align) = (object.size.max(start + size), object.align.max(bytes));
            saved.push(SavedBank { slot, start, size, taken });
            for (offset, &register) in (start..).step_by(bytes as usize).zip(registers) {
                stores.push((self.receive_register(info, ty, register), slot, offset));
            }
        }
        for (value, slot, offset) in stores {
            let area = self.legalizer.slot_address(slot);
            let address = self.legalizer.offset(area, offset);
            self.legalizer.store(value, address, Access::aligned(value.ty.bytes() as u64));
        }
        if self.entry().forwarded.is_some() {
            let live_ins = &mut self.legalizer.graph.dag.frame.live_ins;
            live_ins.sort_unstable_by_key(|register| register.0);
            live_ins.dedup();
        }
        self.entry_mut().variadic = Some(Variadic { stack, saved });
    }

    pub fn va_start(&mut self, list: Value) {
        if let Some(unnamed) = self.entry().unnamed {
            return self.va_start_in_memory(list, unnamed);
        }
        let Some(Variadic { stack, saved }) = self.entry().variadic.clone() else {
            return self.legalizer.graph.fail("`va_start` in a function that is not variadic");
        };
        for (field, offset) in self.va_list_layout().0 {
            let value = match field {
                VaField::SavedEnd(bank)
                | VaField::SavedOffset(bank)
                | VaField::NextOffset(bank)
                | VaField::Taken(bank)
                    if bank as usize >= saved.len() =>
                {
                    return self.legalizer.graph.fail(format!("`va_list` saves no bank {bank}"));
                }
                VaField::Stack => self.legalizer.slot_address(stack),
                VaField::Saved(_) => self.legalizer.slot_address(saved[0].slot),
                VaField::SavedEnd(bank) => {
                    let SavedBank { slot, size, .. } = saved[bank as usize];
                    let area = self.legalizer.slot_address(slot);
                    self.legalizer.offset(area, size)
                }
                VaField::SavedOffset(bank) => {
                    self.legalizer.int(Type::I32, -(saved[bank as usize].size as i64))
                }
                VaField::NextOffset(bank) => {
                    self.legalizer.int(Type::I32, saved[bank as usize].start as i64)
                }
                VaField::Taken(bank) => self
                    .legalizer
                    .int(self.legalizer.legality.pointer, saved[bank as usize].taken as i64),
            };
            let address = self.legalizer.offset(list, offset);
            self.legalizer.store(value, address, Access::aligned(value.ty.bytes() as u64));
        }
    }

    /// All unnamed arguments lie at `unnamed`, as if no register had been left for them.
    #[cold]
    fn va_start_in_memory(&mut self, list: Value, unnamed: Value) {
        let Some(info) = self.convention(self.entry().convention) else { return };
        for (field, offset) in self.va_list_layout().0 {
            let value = match field {
                VaField::SavedOffset(_) => self.legalizer.int(Type::I32, 0),
                VaField::NextOffset(_) => self.legalizer.int(Type::I32, i32::MAX as i64),
                VaField::Taken(bank) => {
                    self.legalizer.int(unnamed.ty, info.arguments[bank as usize][0].1.len() as i64)
                }
                _ => unnamed,
            };
            let address = self.legalizer.offset(list, offset);
            self.legalizer.store(value, address, Access::aligned(value.ty.bytes() as u64));
        }
    }

    pub fn va_copy(&mut self, to: Value, from: Value) {
        let pointer = self.legalizer.legality.pointer;
        let size = self.va_list_layout().1;
        let (size, access) =
            (self.legalizer.int(pointer, size as i64), Access::aligned(pointer.bytes() as u64));
        self.legalizer.copy_memory((to, access), (from, access), size, true);
    }

    pub fn va_arg(&mut self, ty: Type, list: Value) -> Value {
        let Some(info) = self.convention(self.entry().convention) else {
            return self.legalizer.graph.refuse(ty, "");
        };
        if !matches!(info.va_list, [VaField::Stack]) {
            let name = self.target().name();
            return self
                .legalizer
                .graph
                .refuse(ty, format!("on {name}, `va_arg` must be expanded by the front end"));
        }
        // What no caller here can pass may still come from another compiler's.
        let has_no_form =
            info.refused.contains(&ty.lane()) || info.has(Switches::REFUSES_SPLIT_VECTORS);
        if self.legalizer.graph.as_read || has_no_form {
            return self.take_unnamed(info, list, ty, 1);
        }
        let parameters = vec![Parameter::new(ty)];
        let convention = self.entry().convention;
        let signature =
            Signature { convention, parameters, variadic: Some(0), ..Signature::default() };
        let Some(assignment) = self.assignment(&signature) else {
            return self.legalizer.graph.refuse(ty, "");
        };
        let steps = assignment.arguments.steps.as_slice();
        let steps = &steps[..1 + steps[1..].iter().take_while(|step| step.is_part).count()];
        let mut held = Values::new();
        for step in steps.iter().filter(|step| step.form == Form::Held) {
            let Places { stack_align, buffer_align, .. } = assignment.arguments.places;
            let least_align = if held.is_empty() { stack_align.max(buffer_align) } else { 1 };
            held.push(self.take_unnamed(info, list, step.parameter.ty, least_align));
        }
        let value = self.out_of_forms(steps, &held).pop();
        value.unwrap_or_else(|| self.legalizer.graph.refuse(ty, ""))
    }

    /// Loads the next unnamed value, which passed as it is held.
    fn take_unnamed(
        &mut self,
        info: &ConventionInfo,
        list: Value,
        ty: Type,
        least_align: u32,
    ) -> Value {
        let (piece, count) = self.legalizer.register_shape(ty);
        let is_widened = piece.is_vector() && count == 1 && !self.legalizer.graph.as_read;
        let (size, align, padding) = self.unnamed_shape(info, if is_widened { piece } else { ty });
        let align = align.max(least_align as u64);
        let pointer = self.legalizer.legality.pointer;
        let access = Access::aligned(pointer.bytes() as u64);
        let mut start = self.legalizer.load(pointer, list, access);
        if align > info.slot as u64 {
            let beyond = self.legalizer.offset(start, align - 1);
            start = self.legalizer.op_constant(Op::AND, beyond, -(align as i64));
        }
        let (next, address) =
            (self.legalizer.offset(start, size), self.legalizer.offset(start, padding));
        self.legalizer.store(next, list, access);
        self.legalizer.load(ty, address, Access::aligned(align).at(padding))
    }

    /// The address of a new buffer for the unnamed arguments of a call.
    pub(super) fn unnamed_buffer(&mut self, assignment: &Assignment) -> Value {
        let Places { buffer_end, buffer_align, .. } = assignment.arguments.places;
        let size = (buffer_end as u64).next_multiple_of(assignment.info.slot as u64);
        let align = buffer_align.max(self.target().tables.stack_align);
        let slot = self.legalizer.stack_slot(size, align as u64);
        self.legalizer.slot_address(slot)
    }

    pub(super) fn store_in_buffer(
        &mut self,
        info: &ConventionInfo,
        (buffer, offset): (Value, u32),
        step: &Step,
        piece: Value,
    ) {
        if let Passing::Copied { size, .. } = step.parameter.passing {
            let address = self.legalizer.offset(buffer, offset as u64);
            return self.copy_bytes(address, piece, size);
        }
        let offset = (offset + self.slot_padding(info, piece.ty)) as u64;
        let address = self.legalizer.offset(buffer, offset);
        let access = Access::aligned(self.target().tables.stack_align as u64).at(offset);
        self.legalizer.store(piece, address, access)
    }

    /// The size and alignment of an unnamed value in memory, and where in that space it lies.
    pub(super) fn unnamed_shape(&self, info: &ConventionInfo, ty: Type) -> (u64, u64, u64) {
        let (bytes, slot) = (ty.bytes() as u64, info.slot as u64);
        let is_natural = info.has(Switches::EVEN_PAIRS)
            || (info.words.is_empty() && !ty.is_int())
            || (info.has(Switches::ALIGNED_VECTORS) && ty.is_vector());
        let natural = bytes.next_power_of_two().min(self.target().tables.stack_align as u64);
        let align = match () {
            _ if info.has(Switches::UNNAMED_IN_BUFFER) => slot.max(natural_align(ty) as u64),
            _ if is_natural => natural.max(slot),
            _ => slot,
        };
        (bytes.next_multiple_of(slot), align, self.slot_padding(info, ty) as u64)
    }

    fn va_list_layout(&mut self) -> (Vec<(VaField, u64)>, u64) {
        let fields = self.convention(self.entry().convention).map_or(&[][..], |info| info.va_list);
        if fields.is_empty() {
            self.legalizer.graph.unsupported("this calling convention has no `va_list`");
        }
        let mut end = 0u64;
        let place = |&field: &VaField| {
            let size = if matches!(field, VaField::SavedOffset(_) | VaField::NextOffset(_)) {
                4
            } else {
                self.legalizer.legality.pointer.bytes() as u64
            };
            end = end.next_multiple_of(size) + size;
            (field, end - size)
        };
        (fields.iter().map(place).collect(), end)
    }
}
