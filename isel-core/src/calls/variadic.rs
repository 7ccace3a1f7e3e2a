//! Unnamed arguments: saving them, and `va_list`.

use super::CallLowering;
use super::assign::Assignment;
use super::passing::{Form, Side};
use crate::graph::{Access, Value};
use crate::machine::StackSlot;
use crate::target::convention::{ConventionInfo, VaField};
use crate::target::{Passing, Signature};
use isel_ops::convention::Switches;
use isel_ops::{Op, Type};

/// What a variadic function's entry leaves for `va_start`.
#[derive(Clone)]
pub(super) struct Variadic {
    /// The first unnamed argument that is in no bank.
    stack: StackSlot,
    /// For each bank: where its unnamed registers are saved, their size, and how many are named.
    saved: Vec<(StackSlot, u64, usize)>,
}

impl CallLowering<'_> {
    pub(super) fn save_unnamed(&mut self, info: &ConventionInfo, assignment: &Assignment) {
        let first = assignment.next_offset();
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
        let banks = info.arguments.iter().zip(&assignment.taken).enumerate();
        for (index, (bank, &taken)) in banks.filter(|bank| is_saved(bank.0)) {
            let widest = bank
                .iter()
                .filter(|row| self.legalizer.legality.is_legal(row.0))
                .max_by_key(|row| row.0.bits());
            let (ty, registers) = widest
                .map_or((Type::I8, &[][..]), |row| (row.0, row.1.get(taken..).unwrap_or(&[])));
            let (bytes, size) = (ty.bytes() as u64, ty.bytes() as u64 * registers.len() as u64);
            let (slot, start) = match area {
                Some((slot, offsets)) => (slot, offsets[index] as u64 + taken as u64 * bytes),
                None => (self.legalizer.stack_slot(size, bytes), 0),
            };
            let object = &mut self.legalizer.graph.dag.frame.objects[slot.index()];
            object.size = object.size.max(start + size);
            saved.push((slot, size, taken));
            for (offset, &register) in (start..).step_by(bytes as usize).zip(registers) {
                stores.push((self.receive_register(info, ty, register), slot, offset));
            }
        }
        for (value, slot, offset) in stores {
            let area = self.legalizer.slot_address(slot);
            let address = self.legalizer.offset(area, offset);
            self.legalizer.store(value, address, Access::aligned(value.ty.bytes() as u64));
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
                VaField::Stack => self.legalizer.slot_address(stack),
                VaField::Saved(_) => self.legalizer.slot_address(saved[0].0),
                VaField::SavedEnd(bank) => {
                    let (slot, size, _) = saved[bank as usize];
                    let area = self.legalizer.slot_address(slot);
                    self.legalizer.offset(area, size)
                }
                VaField::SavedOffset(bank) => {
                    self.legalizer.int(Type::I32, -(saved[bank as usize].1 as i64))
                }
                VaField::Taken(bank) => self
                    .legalizer
                    .int(self.legalizer.legality.pointer, saved[bank as usize].2 as i64),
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
        let (pointer, (size, align, padding)) =
            (self.legalizer.legality.pointer, self.unnamed_shape(info, ty));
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

    /// Lays the unnamed arguments out in the frame, as on the stack once no register is left, which
    /// is where `va_arg` looks. Gives their address.
    pub(super) fn store_unnamed(
        &mut self,
        signature: &Signature,
        arguments: &[Value],
        named: usize,
    ) -> Value {
        let Some(info) = self.convention(signature.convention) else {
            return self.legalizer.graph.refuse(self.legalizer.legality.pointer, "");
        };
        let (slot, widest) = (info.slot as u64, self.target().tables.stack_align as u64);
        let (mut end, mut packed, mut stores) = (0u64, 0, Vec::new());
        for (parameter, &value) in signature.parameters.iter().zip(arguments).skip(named) {
            let (ty, own) = (parameter.ty, parameter.ty.bytes() as u64);
            let (mut value, mut copied) = (value, None);
            let (size, align, padding) = match parameter.passing {
                _ if self.form(info, Side::Argument, parameter) == Form::Address => {
                    value = self.copy_in_frame(parameter, value);
                    self.unnamed_shape(info, value.ty)
                }
                _ if packed > 0 => {
                    packed -= 1;
                    (own, 1, 0)
                }
                Passing::Copied { size, align } => {
                    copied = Some(size);
                    (size as u64, slot.max(align as u64), 0)
                }
                Passing::Members { length, align, is_array: true }
                    if info.has(Switches::WHOLE_ARRAYS) && (ty.is_float() || own >= slot) =>
                {
                    packed = length.saturating_sub(1);
                    (own, widest.min(align as u64).max(slot), 0)
                }
                _ => self.unnamed_shape(info, ty),
            };
            stores.push((end.next_multiple_of(align) + padding, value, copied));
            end = end.next_multiple_of(align) + size;
        }
        let area = self.legalizer.stack_slot(end.next_multiple_of(slot), widest);
        let area = self.legalizer.slot_address(area);
        for (offset, value, copied) in stores {
            let address = self.legalizer.offset(area, offset);
            match copied {
                Some(size) => self.copy_bytes(address, value, size),
                None => self.legalizer.store(value, address, Access::aligned(widest).at(offset)),
            }
        }
        area
    }

    /// The size and alignment of an unnamed value in memory, and where in that space it lies.
    fn unnamed_shape(&self, info: &ConventionInfo, ty: Type) -> (u64, u64, u64) {
        let (bytes, slot) = (ty.bytes() as u64, info.slot as u64);
        let is_natural = info.has(Switches::EVEN_PAIRS)
            || info.has(Switches::UNNAMED_IN_BUFFER)
            || (info.words.is_empty() && !ty.is_int())
            || (info.has(Switches::ALIGNED_VECTORS) && ty.is_vector());
        let natural = bytes.next_power_of_two().min(self.target().tables.stack_align as u64);
        let align = if is_natural { natural.max(slot) } else { slot };
        (bytes.next_multiple_of(slot), align, self.slot_padding(info, ty) as u64)
    }

    fn va_list_layout(&mut self) -> (Vec<(VaField, u64)>, u64) {
        let fields = self.convention(self.entry().convention).map_or(&[][..], |info| info.va_list);
        if fields.is_empty() {
            self.legalizer.graph.unsupported("this calling convention has no `va_list`");
        }
        let mut end = 0u64;
        let place = |&field: &VaField| {
            let size = if matches!(field, VaField::SavedOffset(_)) {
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
