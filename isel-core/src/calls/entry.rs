//! The callee's side of a calling convention: parameters and returns.

use super::assign::{Assignment, Place, result_layout};
use super::passing::Side;
use super::variadic::Variadic;
use super::{CallHooks, CallLowering, ConventionHooks, Lowering};
use crate::graph::{Access, Value};
use crate::machine::{Placement, Positions, StackSlot};
use crate::rules::Position;
use crate::target::convention::ConventionInfo;
use crate::target::{Convention, Parameter, Passing, Register, Signature};
use isel_ops::convention::{Duty, Switches};
use isel_ops::{Op, Type};
use smallvec::SmallVec;

/// What the function's own signature leaves for later.
#[derive(Default)]
pub(crate) struct Entry {
    pub(super) convention: Convention,
    pub(super) results: SmallVec<[Parameter; 2]>,
    /// The results as the signature has them, if they pass as others.
    pub(super) declared_results: Option<SmallVec<[Parameter; 2]>>,
    /// The parameter that is the address of a result in memory, be it declared or hidden.
    marked_address: Option<Value>,
    /// Several pieces may arrive in one word, which is read once.
    pub(super) last_word: Option<(Register, Value)>,
    /// Copies from the stack into the frame, which may be calls and so wait for all registers.
    pending_copies: Vec<([(Value, Access); 2], u32)>,
    /// Where results go that do not fit in registers.
    pub(super) result_address: Option<Value>,
    pub(super) hooks: &'static [ConventionHooks],
    pub(super) lowering: Option<Box<dyn Lowering>>,
    /// The input that is the address of a kernel's buffer, if that is no constant.
    pub(super) buffer_register: Option<Register>,
    pub(super) stack_end: u32,
    pub(super) has_copied_parameters: bool,
    pub(super) parameters: Vec<Value>,
    /// In a variadic function, the address of all unnamed arguments if they lie together.
    pub(super) unnamed: Option<Value>,
    pub(super) variadic: Option<Variadic>,
    /// The registers in which a kernel is told about its launch, and their values.
    pub(super) inputs: Vec<(Register, Value)>,
}

impl Entry {
    pub(super) fn new(signature: &Signature, hooks: &'static CallHooks) -> Entry {
        Entry {
            hooks: hooks.conventions,
            lowering: hooks.device.records.or(hooks.device.launch).map(|new| new()),
            convention: signature.convention,
            results: signature.results[..].into(),
            ..Entry::default()
        }
    }
}

impl CallLowering<'_> {
    /// Gives the function its parameters.
    pub(crate) fn receive_signature(&mut self, signature: &Signature) {
        let frame = &mut self.legalizer.graph.dag.frame;
        (frame.convention, frame.is_variadic) =
            (signature.convention, signature.variadic.is_some());
        if let Some(values) = self.lowered(|lowering, calls| lowering.receive(calls, signature)) {
            self.entry_mut().parameters = values;
        } else if let Some((info, passed)) = self.passed_signature(signature) {
            self.legalizer.graph.dag.frame.convention = passed.convention;
            self.entry_mut().convention = passed.convention;
            self.entry_mut().declared_results =
                Some(std::mem::replace(&mut self.entry_mut().results, passed.results[..].into()));
            // In a buffer, a vector lies as it does in any memory.
            if info.buffer.is_some() {
                self.receive_parameters(&Signature {
                    results: passed.results,
                    ..signature.clone()
                });
                return;
            }
            self.receive_parameters(&passed);
            let received = std::mem::take(&mut self.entry_mut().parameters);
            self.entry_mut().parameters =
                self.received_values(info, Side::Argument, &signature.parameters, &received);
        } else {
            self.receive_parameters(signature);
        }
    }

    pub fn parameters(&self) -> &[Value] {
        &self.entry().parameters
    }

    pub(super) fn convention(&mut self, convention: Convention) -> Option<&'static ConventionInfo> {
        let info = self.target().tables.conventions.get(convention.0 as usize);
        if info.is_none() {
            self.legalizer
                .graph
                .unsupported(format!("{} declares no calling convention", self.target().name()));
        }
        info
    }

    pub(super) fn receive_parameters(&mut self, signature: &Signature) {
        if let Some(info) = self.convention(signature.convention) {
            let returned = self.assign_results(info, &signature.results);
            if let Some(buffer) = info.buffer {
                self.receive_inputs(info);
                self.count_passed_registers(returned.as_ref(), None);
                return self.receive_from_buffer(buffer, signature);
            }
            self.receive_in_places(info, signature, returned.as_ref());
        } else {
            self.entry_mut().parameters = signature
                .parameters
                .iter()
                .map(|parameter| self.legalizer.graph.refuse(parameter.ty, ""))
                .collect();
        }
    }

    fn receive_in_places(
        &mut self,
        info: &'static ConventionInfo,
        signature: &Signature,
        returned: Option<&Assignment>,
    ) {
        let assignment = self.assign_arguments(info, signature, returned.is_none());
        self.entry_mut().stack_end = assignment.stack_end();
        if self.target().tables.device.frame_registers.is_some() {
            self.count_passed_registers(returned, Some(&assignment));
        }
        let (mut places, pointer) =
            (assignment.places.iter().copied(), self.legalizer.legality.pointer);
        if returned.is_none() {
            let address = self.receive(info, Parameter::new(pointer), &mut places);
            let entry = self.entry_mut();
            (entry.result_address, entry.marked_address) = (Some(address), Some(address));
        }
        self.entry_mut().parameters = signature
            .parameters
            .iter()
            .map(|&parameter| self.receive(info, parameter, &mut places))
            .collect();
        if signature.variadic.is_some() && info.has(Switches::UNNAMED_IN_BUFFER) {
            let position = Register(assignment.places.len() as u16);
            self.entry_mut().unnamed = Some(self.receive_register(info, pointer, position));
        } else if signature.variadic.is_some() {
            self.save_unnamed(info, &assignment);
        }
        if info.has(Switches::BY_POSITION) {
            let result = returned.and(signature.results.first());
            let result = result.map(|result| self.passed_shape(info, result.ty).0);
            self.positions().result = result;
        }
        for ([to, from], size) in std::mem::take(&mut self.entry_mut().pending_copies) {
            let size = self.legalizer.int(pointer, size as i64);
            self.legalizer.copy_memory(to, from, size, false);
        }
    }

    /// The signature of a function whose values pass by position.
    fn positions(&mut self) -> &mut Positions {
        let (tables, frame) = (&self.target().tables, &mut self.legalizer.graph.dag.frame);
        if frame.positions.is_none() {
            let givers = tables.runtime.with_duty(Duty::Parameter).take(1);
            let implicit = givers.flat_map(|index| tables.instructions[index as usize].implicit);
            frame.live_ins.extend(implicit.map(|&(register, _)| register));
        }
        frame.positions.get_or_insert_default()
    }

    /// For a target that has no stack to pass values on.
    pub(super) fn count_passed_registers(
        &mut self,
        results: Option<&Assignment>,
        arguments: Option<&Assignment>,
    ) {
        if results.is_none() || arguments.is_some_and(Assignment::uses_stack) {
            self.legalizer.graph.unsupported(
                "the calling convention has no registers for these arguments or results",
            );
        }
        let taken = results.into_iter().chain(arguments).flat_map(|assignment| &assignment.taken);
        self.legalizer.passed_registers = taken.copied().max().unwrap_or(0);
    }

    fn receive(
        &mut self,
        info: &ConventionInfo,
        parameter: Parameter,
        places: &mut impl Iterator<Item = Place>,
    ) -> Value {
        let (ty, count) = self.passed_shape(info, parameter.ty);
        let mut pieces: SmallVec<[Value; 4]> = SmallVec::new();
        for place in places.take(count) {
            pieces.push(match (place, parameter.passing) {
                (Place::Register(register), _) => {
                    let piece = self.receive_register(info, ty, register);
                    self.assume_passed(piece, parameter);
                    piece
                }
                (Place::Stack(offset), Passing::Copied { size, align }) => {
                    return self.receive_copy(info, offset, size, align);
                }
                (Place::Stack(offset), _) if info.word_at(offset).is_some() => {
                    let piece = self.receive_from_words(info, offset, ty);
                    self.assume_passed(piece, parameter);
                    piece
                }
                (Place::Stack(offset), _) => {
                    // The caller need not have written more than the value's own bytes.
                    let stored =
                        if count == 1 && !parameter.ty.is_vector() { parameter.ty } else { ty };
                    let loaded =
                        self.load_argument(stored, offset + self.slot_padding(info, stored) as i32);
                    self.legalizer.register(loaded)
                }
            });
        }
        let value = self.value_of_pieces(parameter.ty, &mut pieces);
        if let Passing::ResultAddress { .. } = parameter.passing {
            self.entry_mut().marked_address = Some(value);
        }
        value
    }

    /// The address of a `byval` parameter. One that starts in registers is put together anew.
    fn receive_copy(&mut self, info: &ConventionInfo, offset: i32, size: u32, align: u32) -> Value {
        self.entry_mut().has_copied_parameters = true;
        if info.word_at(offset).is_none() {
            let slot = self.argument_slot(offset, size.max(1) as u64, false);
            return self.legalizer.slot_address(slot);
        }
        let access = Access::aligned(align.max(info.slot) as u64);
        let slot = self.legalizer.stack_slot(size.next_multiple_of(info.slot) as u64, access.align);
        let copy = self.legalizer.slot_address(slot);
        let done = self.save_words(info, offset, size, copy);
        if done < size {
            let rest = self.argument_slot(offset + done as i32, (size - done) as u64, true);
            let ends =
                [self.legalizer.offset(copy, done as u64), self.legalizer.slot_address(rest)];
            let access = Access::aligned(info.slot as u64);
            self.entry_mut().pending_copies.push((ends.map(|end| (end, access)), size - done));
        }
        copy
    }

    pub(super) fn load_argument(&mut self, ty: Type, offset: i32) -> Value {
        let slot = self.argument_slot(offset, ty.bytes() as u64, true);
        let (address, align) = (
            self.legalizer.slot_address(slot),
            self.legalizer.graph.dag.frame.objects[slot.index()].align,
        );
        self.legalizer.load(
            ty,
            address,
            Access::aligned(align).in_space(self.target().stack_space()),
        )
    }

    #[inline]
    pub(super) fn receive_register(
        &mut self,
        info: &ConventionInfo,
        ty: Type,
        register: Register,
    ) -> Value {
        let register = info.in_callee(register);
        if info.has(Switches::BY_POSITION) {
            self.positions().parameters.push(ty);
        } else {
            self.legalizer.graph.dag.frame.live_ins.push(register);
        }
        self.arrival(info, ty, register, Position::Parameter)
    }

    /// Records the extension that the sender of a narrow integer promised.
    pub(super) fn assume_passed(&mut self, register: Value, parameter: Parameter) {
        if parameter.ty.is_int() && parameter.ty < register.ty {
            self.legalizer.graph.assume_extended(
                register.node,
                parameter.ty.bits(),
                parameter.extension,
            );
        }
    }

    /// Where a value lies within its stack slot.
    pub(super) fn slot_padding(&self, info: &ConventionInfo, ty: Type) -> u32 {
        if self.target().is_big_endian() { info.slot.saturating_sub(ty.bytes()) } else { 0 }
    }

    pub(super) fn argument_slot(&mut self, offset: i32, size: u64, immutable: bool) -> StackSlot {
        let align =
            Access::aligned(self.target().tables.stack_align as u64).at(offset as u64).align;
        self.legalizer.stack_object(size, align, Placement::Argument { offset, immutable })
    }

    pub fn ret(&mut self, values: &[Value]) {
        let results = self.entry().results.clone();
        let Some(info) = self.convention(self.entry().convention) else { return };
        let declared = self.entry().declared_results.clone();
        if !self.check_values("the function returns", declared.as_ref().unwrap_or(&results), values)
        {
            return;
        } else if self.legalizer.graph.as_read {
            return self.leave_as_read(Op::RET, values);
        } else if self.lowered(|lowering, calls| lowering.put_results(calls, values)).is_some() {
            self.transfer(Op::RET, &[], self.entry().convention, &[], &[]);
            return self.legalizer.graph.end_block(&mut [], false);
        }
        let passed = declared.map(|list| self.passed_values(info, Side::Result, &list, values));
        let values = passed.as_deref().unwrap_or(values);
        let mut registers: SmallVec<[(Register, Value); 8]> = SmallVec::new();
        if let Some(base) = self.entry().result_address {
            for (&value, (offset, align)) in values.iter().zip(result_layout(&results).0) {
                let address = self.legalizer.offset(base, offset);
                self.legalizer.store(value, address, self.result_access(align));
            }
        } else if let Some(assignment) = self.assign_results(info, &results) {
            let mut places = assignment.places.into_iter();
            for (&result, &value) in results.iter().zip(values) {
                for (piece, place) in
                    self.pieces_to_pass(info, result, value).into_iter().zip(&mut places)
                {
                    if let Place::Register(register) = place {
                        registers.push((info.in_callee(register), piece));
                    }
                }
            }
        }
        let mut op = Op::RET;
        if let Some(address) = self.entry().marked_address
            && let Some(marked) = self.target().tables.runtime.operation(Duty::ReturnWithResult)
        {
            op = marked;
            if registers.is_empty() {
                registers.extend(info.words.first().map(|&own| (info.in_callee(own), address)));
            }
        }
        self.transfer(op, &[], self.entry().convention, &registers, &[]);
        self.legalizer.graph.end_block(&mut [], false);
    }
}
