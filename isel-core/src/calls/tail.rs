//! Tail calls. One that is required may overwrite whatever the function was passed.

use super::CallLowering;
use super::assign::Assignment;
use super::call::{Outgoing, StackCopy};
use super::form::{Form, Values};
use super::places::Place;
use crate::graph::{Access, Value};
use crate::machine::Placement;
use crate::symbol::Traits;
use crate::target::convention::ResultAddress;
use crate::target::{Convention, Parameter, Register, Signature};
use isel_ops::convention::{Duty, Switches};
use isel_ops::{Op, Type};

impl CallLowering<'_> {
    pub fn tail_call(
        &mut self,
        signature: &Signature,
        callee: Value,
        arguments: &[Value],
        required: bool,
    ) -> bool {
        let Some((convention, info)) = self.check_call(signature, callee, arguments) else {
            return false;
        };
        if self.legalizer.graph.as_read {
            return self.tail_call_as_read(signature, callee, arguments, required);
        } else if self.target().device().has_records || convention != self.entry().convention {
            return false;
        }
        // A GPU's function does not overwrite its own arguments.
        let required = required && self.entry().lowering.is_none();
        let assignment = &mut Assignment::new(convention, info);
        let is_direct = self.legalizer.graph.dag.node(callee.node).op == Op::SYMBOL;
        if !self.assign(signature, assignment)
            || !self.returns_alike(assignment, signature, arguments, required)
            || !self.has_room(assignment, signature, required)
            || (!required && self.needs_call(assignment, callee))
            || (!is_direct && !self.may_be_indirect(assignment))
            || self.legalizer.refuses(Op::TAIL_CALL, Type::VOID, &[callee])
        {
            return false;
        }

        let mut outgoing = Outgoing::default();
        if required {
            self.prepare_in_place(assignment, signature, arguments, &mut outgoing);
        } else if assignment.arguments.has_forms {
            let held =
                self.in_forms(&assignment.arguments.steps, arguments, &mut Self::copy_in_frame);
            self.prepare_arguments(assignment, &held, None, &mut outgoing);
        } else {
            self.prepare_arguments(assignment, arguments, None, &mut outgoing);
        }
        outgoing.registers.extend(self.forwarded(signature));
        self.overwrite_stack_arguments(&outgoing);
        outgoing.registers.iter_mut().for_each(|pair| pair.0 = info.in_callee(pair.0));
        self.transfer(Op::TAIL_CALL, &[callee], convention, &outgoing, None);
        self.legalizer.graph.dag.frame.has_tail_calls = true;
        self.legalizer.graph.end_block(&mut [], false);
        true
    }

    /// Whether the callee's return does all that this function's would.
    fn returns_alike(
        &self,
        assignment: &Assignment,
        signature: &Signature,
        arguments: &[Value],
        required: bool,
    ) -> bool {
        let entry = self.entry();
        let is_alike = entry.results[..] == signature.results[..];
        if assignment.has_results_in_memory || entry.result_address.is_some() {
            return required
                && is_alike
                && assignment.has_results_in_memory == entry.result_address.is_some();
        }
        let is_dropped = entry.results.is_empty() && !assignment.info.has(Switches::BY_POSITION);
        let shows_address = entry.returned_address.is_some()
            || self.target().tables.runtime.operation(Duty::ReturnWithResult).is_some();
        let has_same_address = || match (entry.marked_address, signature.result_address(arguments))
        {
            (Some(_), Some(_)) if required => true,
            (received, passed) => received == passed,
        };
        (is_alike || is_dropped) && (!shows_address || has_same_address())
    }

    /// Whether each argument has a place that outlives this function's frame and epilogue.
    fn has_room(&self, assignment: &Assignment, signature: &Signature, required: bool) -> bool {
        let (entry, arguments) = (self.entry(), &assignment.arguments);
        let mut registers = arguments.places.list.iter().filter_map(|place| place.register());
        if registers.any(|register| self.target().preserves(assignment.convention, register)) {
            return false;
        }
        let copies = arguments.steps.iter().filter(|step| step.form == Form::Address);
        let mut copies = copies.map(|step| step.parameter);
        if signature.forwards_unnamed {
            let is_complete = signature.variadic == Some(signature.parameters.len());
            if !required || !is_complete || !self.leaves_unnamed_alone(assignment) {
                return false;
            }
        } else if assignment.has_buffer(signature) {
            return false;
        }
        if !required {
            return !arguments.places.uses_stack() && copies.next().is_none();
        }
        let mut received = entry.copies.iter().map(|copy| copy.0);
        (!arguments.places.uses_stack() || arguments.places.stack_end() <= entry.stack_end)
            && copies.all(|copy| received.next() == Some(copy))
    }

    fn may_be_indirect(&self, assignment: &Assignment) -> bool {
        let (info, usual) = (assignment.info, Convention::default());
        // The target's rules keep the address from the epilogue of its first convention only.
        let is_safe = assignment.convention == usual
            || info.preserved.iter().all(|&register| self.target().preserves(usual, register));
        // A jump by position states the function's results, which must then be the real ones.
        is_safe && !(assignment.has_results_in_memory && info.has(Switches::BY_POSITION))
    }

    /// Whether the named arguments end where this function's do.
    fn leaves_unnamed_alone(&self, assignment: &Assignment) -> bool {
        let (entry, places) = (self.entry(), &assignment.arguments.places);
        entry.forwarded.as_ref().is_some_and(|forwarded| {
            let registers = self.unnamed_registers(assignment).map(|(register, _)| register);
            places.stack_end() == entry.stack_end
                && registers.eq(forwarded.iter().map(|pair| pair.0))
        })
    }

    /// Whether a call that need not be a jump is better left a call.
    fn needs_call(&self, assignment: &Assignment, callee: Value) -> bool {
        let callee = self.legalizer.graph.dag.node(callee.node);
        // A linker may turn a call to a missing weak function into nothing, but not a jump.
        (callee.op == Op::SYMBOL && callee.symbol_traits().has(Traits::WEAK))
            || assignment.avoids_tail_call
            || self.entry().has_copied_parameters
            || assignment.arguments.steps.iter().any(|step| step.parameter.copy_layout().is_some())
    }

    /// Prepares arguments that take the places of the function's own.
    #[cold]
    fn prepare_in_place(
        &mut self,
        assignment: &Assignment,
        signature: &Signature,
        arguments: &[Value],
        outgoing: &mut Outgoing,
    ) {
        let entry = self.entry();
        let buffer = entry.unnamed.filter(|_| assignment.has_buffer(signature));
        let all: Values =
            entry.result_address.iter().chain(arguments).chain(&buffer).copied().collect();

        // What is copied may lie where another argument is about to go, so it waits in the frame.
        let (mut received, mut waiting) = (entry.copies.clone().into_iter(), Vec::new());
        let mut reuse = |calls: &mut Self, parameter: Parameter, value: Value| {
            let (_, copy) = received.next().unwrap_or((parameter, value));
            match parameter.copy_layout() {
                Some(_) if value == copy => {}
                Some(_) => waiting.push((copy, parameter, calls.copy_in_frame(parameter, value))),
                None => waiting.push((copy, parameter, value)),
            }
            copy
        };
        let held = self.in_forms(&assignment.arguments.steps, &all, &mut reuse);
        self.prepare_arguments(assignment, &held, None, outgoing);
        let copies = std::mem::take(&mut outgoing.copies);
        outgoing.copies = copies.into_iter().filter_map(|copy| self.set_aside(copy)).collect();
        for (copy, parameter, value) in waiting {
            self.write_copy(copy, parameter, value);
        }

        if signature.forwards_unnamed {
            let forwarded = self.entry().forwarded.iter().flatten();
            outgoing.registers.retain(|pair| forwarded.clone().all(|other| other.0 != pair.0));
            outgoing.registers.extend(forwarded.copied());
        }
    }

    /// Moves the source of a copy into the frame, unless its bytes already lie in their place.
    fn set_aside(&mut self, copy: StackCopy) -> Option<StackCopy> {
        let (dag, StackCopy { offset, source, size }) = (&self.legalizer.graph.dag, copy);
        let node = dag.node(source.0.node);
        let object =
            (node.op == Op::SLOT).then(|| dag.frame.objects[node.payload as usize].placement);
        if size == 0
            || matches!(object, Some(Placement::Argument { offset: at, .. }) if at == offset)
        {
            return None;
        }
        let parameter = Parameter::new(source.0.ty).copied(size, source.1.align as u32);
        Some(StackCopy { source: (self.copy_in_frame(parameter, source.0), source.1), ..copy })
    }

    fn overwrite_stack_arguments(&mut self, outgoing: &Outgoing) {
        if outgoing.stack.is_empty() && outgoing.copies.is_empty() {
            return;
        }
        for object in &mut self.legalizer.graph.dag.frame.objects {
            if let Placement::Argument { immutable, .. } = &mut object.placement {
                *immutable = false;
            }
        }
        for &(offset, value) in &outgoing.stack {
            let (address, access) = self.incoming_area(offset, value.ty.bytes());
            self.legalizer.store(value, address, access);
        }
        for &StackCopy { offset, source, size } in &outgoing.copies {
            let area = self.incoming_area(offset, size);
            let size = self.legalizer.int(self.legalizer.legality.pointer, size as i64);
            self.legalizer.copy_memory(area, source, size, false);
        }
    }

    fn incoming_area(&mut self, offset: i32, size: u32) -> (Value, Access) {
        let slot = self.argument_slot(offset, size as u64, false);
        let align = self.legalizer.graph.dag.frame.objects[slot.index()].align;
        (self.legalizer.slot_address(slot), Access::aligned(align))
    }

    /// Reads each register that may hold an unnamed argument, to pass it on as it is.
    #[cold]
    pub(super) fn receive_forwarded(&mut self, assignment: &Assignment, signature: &Signature) {
        if signature.variadic.is_none() {
            return self.legalizer.graph.fail("only a variadic function has arguments to forward");
        }
        let registers: Vec<_> = self.unnamed_registers(assignment).collect();
        let receive =
            |(register, ty)| (register, self.receive_register(assignment.info, ty, register));
        self.entry_mut().forwarded = Some(registers.into_iter().map(receive).collect());
    }

    /// The registers that the named arguments leave, but for those that the epilogue restores.
    fn unnamed_registers<'a>(
        &'a self,
        assignment: &'a Assignment,
    ) -> impl Iterator<Item = (Register, Type)> + 'a {
        let (info, places) = (assignment.info, &assignment.arguments.places);
        let in_banks = info.arguments.iter().enumerate().flat_map(move |(index, bank)| {
            let is_whole = |row: &&(Type, &[Register])| {
                self.legalizer.legality.is_legal(row.0) && row.1.len() == bank[0].1.len()
            };
            let widest = bank.iter().filter(is_whole).max_by_key(|row| row.0.bits());
            widest.into_iter().flat_map(move |&(ty, row)| {
                places.rest((index, row)).iter().map(move |&register| (register, ty))
            })
        });
        let word = crate::legalize::int_type(8 * info.slot);
        let words = info.words[info.words.len() - places.free_words()..].iter();
        let set = assignment.constants.iter().map(|&(register, ty, _)| (register, ty));
        let address =
            assignment.free_result_register().map(|it| (it, self.legalizer.legality.pointer));
        (in_banks.chain(words.map(move |&register| (register, word))).chain(set).chain(address))
            .filter(|&(register, _)| !self.target().preserves(assignment.convention, register))
    }
}

impl Assignment {
    /// The register for the address of a result, if the convention has one and no argument takes it.
    fn free_result_register(&self) -> Option<Register> {
        let ResultAddress::Register(register) = self.info.result_address else { return None };
        (!self.arguments.places.list.contains(&Place::Register(register))).then_some(register)
    }
}
