//! The callee's side of a calling convention: parameters, `va_start` and returns.

use super::assign::{Assignment, Place, result_layout};
use super::{Access, Builder, Value};
use crate::machine::Placement;
use crate::signature::Passing;
use crate::target::tables::{ConventionInfo, VaField};
use crate::{Convention, Parameter, Register, Signature, StackSlot};
use isel_ops::{Op, Type};
use smallvec::SmallVec;

/// What the function's own signature leaves for later.
#[derive(Default)]
pub(crate) struct Entry {
    pub(super) convention: Convention,
    pub(super) results: SmallVec<[Parameter; 2]>,
    /// Where results go that do not fit in registers.
    pub(super) result_address: Option<Value>,
    pub(super) stack_end: u32,
    pub(super) has_copied_parameters: bool,
    pub(super) parameters: Vec<Value>,
    /// In a variadic function that is built as read, the address of all unnamed arguments.
    pub(super) unnamed: Option<Value>,
    variadic: Option<Variadic>,
    /// The registers in which a kernel is told about its launch, and their values.
    pub(super) inputs: Vec<(Register, Value)>,
    /// The most registers that the arguments or the results take from one bank.
    pub(super) passed_registers: usize,
}

#[derive(Clone)]
struct Variadic {
    stack: StackSlot,
    /// For each bank, where its unnamed registers are saved, and their size.
    saved: Vec<(StackSlot, u64)>,
}

impl Builder<'_> {
    /// The function's parameters, in the order of its signature.
    pub fn parameters(&self) -> &[Value] {
        &self.entry.parameters
    }

    pub(super) fn convention(&mut self, convention: Convention) -> Option<&'static ConventionInfo> {
        let info = self.target.tables.conventions.get(convention.0 as usize);
        if info.is_none() {
            self.fail(format!("{} declares no calling convention", self.target.name()));
        }
        info
    }

    pub(super) fn receive_parameters(&mut self, signature: &Signature) {
        if let Some(info) = self.convention(signature.convention) {
            let returned = self.assign_results(info, &signature.results);
            let hidden_result = returned.is_none();
            if let Some(planner) = self.target.tables.device.planner {
                self.count_passed_registers(returned.as_ref(), None);
                self.plan_launch(planner, info, signature);
            }
            if let Some(buffer) = info.buffer {
                self.receive_inputs(info);
                self.count_passed_registers(returned.as_ref(), None);
                return self.receive_from_buffer(buffer, signature);
            }
            let assignment = self.assign_arguments(info, &signature.parameters, hidden_result);
            self.entry.stack_end = assignment.stack_end;
            if self.target.tables.device.frame_registers.is_some() {
                self.count_passed_registers(returned.as_ref(), Some(&assignment));
            }
            let mut places = assignment.places.iter().copied();
            if hidden_result {
                let address = Parameter::new(self.legality.pointer);
                self.entry.result_address = Some(self.receive(info, address, &mut places));
            }
            self.entry.parameters = signature
                .parameters
                .iter()
                .map(|&parameter| self.receive(info, parameter, &mut places))
                .collect();
            if signature.variadic.is_some() {
                self.save_unnamed(info, &assignment);
            }
        } else {
            self.entry.parameters = signature
                .parameters
                .iter()
                .map(|parameter| self.refuse(parameter.ty, ""))
                .collect();
        }
    }

    /// For a target that has no stack to pass values on.
    pub(super) fn count_passed_registers(
        &mut self,
        results: Option<&Assignment>,
        arguments: Option<&Assignment>,
    ) {
        if results.is_none() || arguments.is_some_and(Assignment::uses_stack) {
            self.fail("the calling convention has no registers for these arguments or results");
        }
        let taken = results.into_iter().chain(arguments).flat_map(|assignment| &assignment.taken);
        self.entry.passed_registers = taken.copied().max().unwrap_or(0);
    }

    fn receive(
        &mut self,
        info: &ConventionInfo,
        parameter: Parameter,
        places: &mut impl Iterator<Item = Place>,
    ) -> Value {
        let (ty, count) = self.register_shape(parameter.ty);
        let mut pieces: SmallVec<[Value; 4]> = SmallVec::new();
        for place in places.take(count) {
            pieces.push(match (place, parameter.passing) {
                (Place::Register(register), _) => {
                    let piece = self.receive_register(ty, register);
                    self.assume_passed(piece, parameter);
                    piece
                }
                (Place::Stack(offset), Passing::Copied { size, .. }) => {
                    self.entry.has_copied_parameters = true;
                    let slot = self.argument_slot(offset, size.max(1) as u64, false);
                    return self.slot_address(slot);
                }
                (Place::Stack(offset), _) => {
                    // The caller need not have written more than the value's own bytes.
                    let stored =
                        if count == 1 && !parameter.ty.is_vector() { parameter.ty } else { ty };
                    let offset = offset + self.slot_padding(info, stored);
                    let slot = self.argument_slot(offset, stored.bytes() as u64, true);
                    let (address, align) =
                        (self.slot_address(slot), self.dag.frame.objects[slot.index()].align);
                    let loaded = self.load(
                        stored,
                        address,
                        Access::aligned(align).in_space(self.target.stack_space()),
                    );
                    self.register(loaded)
                }
            });
        }
        self.in_memory_order(&mut pieces);
        self.assemble(parameter.ty, &mut pieces.into_iter())
    }

    fn receive_register(&mut self, ty: Type, register: Register) -> Value {
        self.dag.frame.live_ins.push(register);
        self.get_register(ty, register)
    }

    /// Records the extension that the sender of a narrow integer promised.
    pub(super) fn assume_passed(&mut self, register: Value, parameter: Parameter) {
        if parameter.ty.is_int() {
            self.assume_extended(register.node, parameter.ty.bits(), parameter.extension);
        }
    }

    /// Where a value lies within its stack slot.
    pub(super) fn slot_padding(&self, info: &ConventionInfo, ty: Type) -> u32 {
        if self.target.is_big_endian() { info.slot.saturating_sub(ty.bytes()) } else { 0 }
    }

    /// Turns pieces from least significant first into the order in which they are passed, or back.
    pub(crate) fn in_memory_order(&self, pieces: &mut [Value]) {
        if self.target.is_big_endian() {
            pieces.reverse();
        }
    }

    pub(super) fn argument_slot(&mut self, offset: u32, size: u64, immutable: bool) -> StackSlot {
        let align = Access::aligned(self.target.tables.stack_align as u64).at(offset as u64).align;
        self.stack_object(size, align, Placement::Argument { offset: offset as i32, immutable })
    }

    fn save_unnamed(&mut self, info: &ConventionInfo, assignment: &Assignment) {
        let stack = self.argument_slot(assignment.stack_end, info.slot as u64, false);
        let mut saved = Vec::new();
        let mut stores = Vec::new();
        for (bank, &taken) in info.arguments.iter().zip(&assignment.taken) {
            let widest = bank
                .iter()
                .filter(|row| self.legality.is_legal(row.0))
                .max_by_key(|row| row.0.bits());
            let (ty, registers) = widest
                .map_or((Type::I8, &[][..]), |row| (row.0, row.1.get(taken..).unwrap_or(&[])));
            let bytes = ty.bytes() as u64;
            let slot = self.stack_slot(bytes * registers.len() as u64, bytes);
            saved.push((slot, bytes * registers.len() as u64));
            for (index, &register) in registers.iter().enumerate() {
                stores.push((self.receive_register(ty, register), slot, index as u64 * bytes));
            }
        }
        for (value, slot, offset) in stores {
            let area = self.slot_address(slot);
            let address = self.offset(area, offset);
            self.store(value, address, Access::aligned(value.ty.bytes() as u64));
        }
        self.entry.variadic = Some(Variadic { stack, saved });
    }

    /// Initializes the `va_list` at `list`, in a variadic function.
    pub fn va_start(&mut self, list: Value) {
        if let Some(unnamed) = self.entry.unnamed {
            return self.va_start_as_read(list, unnamed);
        }
        let Some(Variadic { stack, saved }) = self.entry.variadic.clone() else {
            return self.fail("`va_start` in a function that is not variadic");
        };
        for (field, offset) in self.va_list_layout().0 {
            let value = match field {
                VaField::Stack => self.slot_address(stack),
                VaField::SavedEnd(bank) => {
                    let (slot, size) = saved[bank as usize];
                    let area = self.slot_address(slot);
                    self.offset(area, size)
                }
                VaField::SavedOffset(bank) => self.int(Type::I32, -(saved[bank as usize].1 as i64)),
            };
            let address = self.offset(list, offset);
            self.store(value, address, Access::aligned(value.ty.bytes() as u64));
        }
    }

    /// Copies the `va_list` at `from` to `to`.
    pub fn va_copy(&mut self, to: Value, from: Value) {
        let pointer = self.legality.pointer;
        let size = self.va_list_layout().1;
        let (size, access) =
            (self.int(pointer, size as i64), Access::aligned(pointer.bytes() as u64));
        self.copy_memory((to, access), (from, access), size, true);
    }

    pub(super) fn va_list_layout(&mut self) -> (Vec<(VaField, u64)>, u64) {
        let fields = self.convention(self.entry.convention).map_or(&[][..], |info| info.va_list);
        if fields.is_empty() {
            self.fail("this calling convention has no `va_list`");
        }
        let mut end = 0u64;
        let place = |&field: &VaField| {
            let size = if matches!(field, VaField::SavedOffset(_)) {
                4
            } else {
                self.legality.pointer.bytes() as u64
            };
            end = end.next_multiple_of(size) + size;
            (field, end - size)
        };
        (fields.iter().map(place).collect(), end)
    }

    /// Ends the block by returning `values`.
    pub fn ret(&mut self, values: &[Value]) {
        let changes = self.target.tables.device.passes_words
            || values.iter().any(|value| value.ty.is_vector());
        let passed = changes.then(|| self.passed_values(values));
        let values = passed.as_deref().unwrap_or(values);
        let results = self.entry.results.clone();
        let Some(info) = self.convention(self.entry.convention) else { return };
        if !self.check_values("the function returns", &results, values) {
            return;
        } else if self.legality.as_read {
            return self.leave_as_read(Op::RET, values);
        }
        let mut registers: SmallVec<[(Register, Value); 8]> = SmallVec::new();
        if let Some(base) = self.entry.result_address {
            for (&value, (offset, align)) in values.iter().zip(result_layout(&results).0) {
                let address = self.offset(base, offset);
                self.store(value, address, Access::aligned(align));
            }
        } else if let Some(assignment) = self.assign_results(info, &results) {
            let mut places = assignment.places.into_iter();
            for (&result, &value) in results.iter().zip(values) {
                for (piece, place) in
                    self.pieces_to_pass(result, value).into_iter().zip(&mut places)
                {
                    if let Place::Register(register) = place {
                        registers.push((register, piece));
                    }
                }
            }
        }
        self.transfer(Op::RET, &[], self.entry.convention, &registers, &[]);
        self.end_block(&mut [], false);
    }
}
