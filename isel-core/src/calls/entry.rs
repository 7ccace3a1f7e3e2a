//! The callee's side of a calling convention: its parameters.

use super::assign::{Assignment, Passage, Step};
use super::form::Values;
use super::places::Place;
use super::variadic::Variadic;
use super::{CallHooks, CallLowering, ConventionHooks, Lowering};
use crate::graph::{Access, Value};
use crate::machine::{Placement, Positions, StackSlot};
use crate::rules::Position;
use crate::target::convention::ConventionInfo;
use crate::target::{Convention, Parameter, Passing, Register, Signature};
use isel_ops::Type;
use isel_ops::convention::{Duty, Switches};
use smallvec::SmallVec;

/// What the function's own signature leaves for later.
#[derive(Default)]
pub(crate) struct Entry {
    pub(super) convention: Convention,
    pub(super) results: SmallVec<[Parameter; 2]>,
    /// How they pass.
    pub(super) returned: Option<Passage>,
    /// The parameter that is the address of a result in memory, be it declared or hidden.
    pub(super) marked_address: Option<Value>,
    /// Where the function gives that back.
    pub(super) returned_address: Option<Register>,
    /// Where it returns to, if it asks, and that is not in its frame.
    pub(super) return_address: Option<Value>,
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
    /// The parameters that passed as the address of a copy, and those addresses.
    pub(super) copies: Vec<(Parameter, Value)>,
    /// In a function that forwards its unnamed arguments, each register that may hold one.
    pub(super) forwarded: Option<Vec<(Register, Value)>>,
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
            (signature.convention, signature.variadic.is_some() && !signature.ignores_unnamed);
        if let Some(values) = self.lowered(|lowering, calls| lowering.receive(calls, signature)) {
            self.entry_mut().parameters = values;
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
        let Some((convention, info)) = self.convention_of(signature) else {
            return self.entry_mut().parameters = self.placeholders(&signature.parameters);
        };
        self.entry_mut().convention = convention;
        self.legalizer.graph.dag.frame.convention = convention;
        let mut assignment = Assignment::new(convention, info);
        if let Some(buffer) = info.buffer {
            let results = signature.results.clone();
            self.assign(
                &Signature { convention, results, ..Signature::default() },
                &mut assignment,
            );
            self.receive_inputs(info);
            self.count_passed_registers(&assignment, false);
            self.receive_from_buffer(buffer, signature);
        } else if self.assign(signature, &mut assignment) {
            self.receive_in_places(&assignment, signature);
        }
        if self.legalizer.graph.has_failed() {
            self.entry_mut().parameters = self.placeholders(&signature.parameters);
        }
        self.entry_mut().returned = Some(assignment.results);
    }

    fn receive_in_places(&mut self, assignment: &Assignment, signature: &Signature) {
        let (info, arguments) = (assignment.info, &assignment.arguments);
        let pointer = self.legalizer.legality.pointer;
        self.entry_mut().stack_end = arguments.places.stack_end();
        if self.target().tables.device.frame_registers.is_some() {
            self.count_passed_registers(assignment, true);
        }
        if signature.forwards_unnamed {
            self.receive_forwarded(assignment, signature);
        }
        let mut values: Vec<Value> = Vec::with_capacity(arguments.steps.len());
        values.extend(arguments.held().map(|(step, places)| self.receive(info, step, places)));
        if self.legalizer.graph.dag.frame.is_variadic && !assignment.has_buffer(signature) {
            self.save_unnamed(info, &arguments.places);
        }
        if arguments.has_forms {
            values = self.out_of_forms(&arguments.steps, &values);
        }
        if self.legalizer.graph.has_failed() {
            return;
        }
        let entry = self.entry_mut();
        if assignment.has_buffer(signature) {
            entry.unnamed = values.pop();
        }
        entry.result_address = assignment.has_results_in_memory.then(|| values.remove(0));
        entry.marked_address = entry.result_address.or(signature.result_address(&values));
        entry.returned_address = assignment.returned_address;
        entry.parameters = values;
        if info.has(Switches::BY_POSITION) {
            self.positions().result = assignment.results.by_position();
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
    pub(super) fn count_passed_registers(&mut self, assignment: &Assignment, has_arguments: bool) {
        let arguments = has_arguments.then_some(&assignment.arguments.places);
        if assignment.has_results_in_memory || arguments.is_some_and(|places| places.uses_stack()) {
            self.legalizer.graph.unsupported(
                "the calling convention has no registers for these arguments or results",
            );
        }
        let lists = arguments.into_iter().chain([&assignment.results.places]);
        let taken = lists.flat_map(|places| &places.uses).map(|bank| bank.taken);
        self.legalizer.passed_registers = taken.max().unwrap_or(0);
    }

    /// A value that passes as it is held.
    fn receive(&mut self, info: &ConventionInfo, step: &Step, places: &[Place]) -> Value {
        let (parameter, ty) = (step.parameter, step.piece);
        let mut pieces = Values::new();
        for &place in places {
            let piece = match (place, parameter.passing) {
                (Place::Register(register), _) => self.receive_register(info, ty, register),
                (Place::Position(position), _) => {
                    self.positions().parameters.push(ty);
                    self.arrival(ty, position, Position::Parameter)
                }
                (Place::Buffer(_), _) => {
                    self.legalizer.graph.fail_with(ty, "a function's parameters are all named")
                }
                (Place::Stack(offset), Passing::Copied { size, align }) => {
                    return self.receive_copy(info, offset, size, align);
                }
                (Place::Stack(offset), _) if info.word_at(offset).is_some() => {
                    self.receive_from_words(info, offset, ty)
                }
                (Place::Stack(offset), _) => {
                    // The caller need not have written more than the value's own bytes.
                    let is_single = places.len() == 1 && !parameter.ty.is_vector();
                    let stored = if is_single { parameter.ty } else { ty };
                    let loaded =
                        self.load_argument(stored, offset + self.slot_padding(info, stored) as i32);
                    pieces.push(self.legalizer.register(loaded));
                    continue;
                }
            };
            self.assume_passed(piece, parameter);
            pieces.push(piece);
        }
        self.value_of_pieces(parameter.ty, &mut pieces)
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
        self.legalizer.graph.dag.frame.live_ins.push(register);
        self.legalizer.get_register(ty, register)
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
}
