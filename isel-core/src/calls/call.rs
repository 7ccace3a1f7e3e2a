//! The caller's side of a calling convention.

use super::CallLowering;
use super::assign::{Place, result_layout};
use super::passing::{Form, Side};
use crate::graph::{Access, Extra, Node, Transfer, Value};
use crate::machine::Placement;
use crate::rules::Position;
use crate::symbol::{Symbol, Traits};
use crate::target::convention::ConventionInfo;
use crate::target::{Convention, Parameter, Passing, Register, Signature};
use isel_ops::convention::{Duty, Switches};
use isel_ops::{Op, Type};
use smallvec::SmallVec;

/// Arguments, ready to be put in their places.
#[derive(Default)]
pub(super) struct Outgoing {
    pub registers: SmallVec<[(Register, Value); 8]>,
    pub stack: Vec<(i32, Value)>,
    /// Offset, source and size.
    copies: Vec<(i32, (Value, Access), u32)>,
}

impl CallLowering<'_> {
    pub fn call(
        &mut self,
        signature: &Signature,
        callee: Value,
        arguments: &[Value],
    ) -> Vec<Value> {
        let Some(info) = self.check_call(signature, callee, arguments) else {
            return signature
                .results
                .iter()
                .map(|result| self.legalizer.graph.refuse(result.ty, ""))
                .collect();
        };
        if self.legalizer.graph.as_read {
            return self.call_as_read(signature, callee, arguments);
        }
        let declared = self.legalizer.expanding.take();
        let results = if let Some(results) =
            self.lowered(|lowering, calls| lowering.call(calls, signature, callee, arguments))
        {
            self.legalizer.graph.dag.frame.has_calls = true;
            results
        } else if let Some((info, passed)) = self.passed_signature(signature) {
            let arguments =
                self.passed_values(info, Side::Argument, &signature.parameters, arguments);
            let results = self.call(&passed, callee, &arguments);
            self.received_values(info, Side::Result, &signature.results, &results)
        } else if let Some(named) =
            signature.variadic.filter(|_| info.has(Switches::UNNAMED_IN_BUFFER))
        {
            self.call_with_buffer(signature, callee, arguments, named.min(arguments.len()))
        } else {
            self.call_as_passed(info, signature, callee, arguments)
        };
        self.legalizer.expanding = declared;
        results
    }

    #[cold]
    fn call_with_buffer(
        &mut self,
        signature: &Signature,
        callee: Value,
        arguments: &[Value],
        named: usize,
    ) -> Vec<Value> {
        let buffer = self.store_unnamed(signature, arguments, named);
        let parameters = [&signature.parameters[..named], &[Parameter::new(buffer.ty)]].concat();
        let fixed = Signature { parameters, variadic: None, ..signature.clone() };
        self.call(&fixed, callee, &[&arguments[..named], &[buffer]].concat())
    }

    fn call_as_passed(
        &mut self,
        info: &'static ConventionInfo,
        signature: &Signature,
        callee: Value,
        arguments: &[Value],
    ) -> Vec<Value> {
        let returned = self.assign_results(info, &signature.results);
        let result_size = returned.is_none().then(|| result_layout(&signature.results).1);
        let result_area = result_size.map(|size| {
            let slot =
                self.legalizer.stack_slot(size, 16.min(self.target().tables.stack_align as u64));
            self.legalizer.slot_address(slot)
        });
        let assignment = self.assign_arguments(info, signature, result_area.is_some());
        let mut outgoing =
            self.prepare_arguments(info, signature, result_area, arguments, &assignment.places);
        if self.entry().lowering.is_some() {
            self.count_passed_registers(returned.as_ref(), None);
            outgoing.registers.extend(self.forwarded(signature));
        }

        let unaligned = self.align_stack_for_copies(info, signature);
        let size = self.legalizer.count(assignment.stack_end());
        self.legalizer.effect(Op::CALL_BEGIN, &[size]);
        self.write_stack_arguments(&outgoing);
        let defs: SmallVec<[Register; 4]> =
            (returned.iter().flat_map(|assignment| &assignment.places))
                .filter_map(|place| {
                    if let Place::Register(register) = place { Some(*register) } else { None }
                })
                .collect();
        let (convention, uses) = (signature.convention, &outgoing.registers);
        let marked = self.target().tables.runtime.operation(Duty::CallForResult);
        match marked.and_then(|op| Some((op, result_size.or(signature.result_bytes())?))) {
            Some((op, bytes)) => {
                let operands = [callee, self.legalizer.count(bytes as u32)];
                self.transfer(op, &operands, convention, uses, &defs)
            }
            None => self.transfer(Op::CALL, &[callee], convention, uses, &defs),
        }
        if info.has(Switches::BY_POSITION) && !defs.is_empty() {
            let result = self.passed_shape(info, signature.results[0].ty).0;
            self.legalizer
                .graph
                .dag
                .transfers
                .last_mut()
                .into_iter()
                .for_each(|own| own.result = Some(result));
        }
        self.legalizer.effect(Op::CALL_END, &[size]);
        self.legalizer.graph.dag.frame.has_calls = true;

        let results = match result_area {
            None => self.receive_results(info, &signature.results, &defs),
            Some(area) => (signature.results.iter().zip(result_layout(&signature.results).0))
                .map(|(result, (offset, align))| {
                    let address = self.legalizer.offset(area, offset);
                    self.legalizer.load(result.ty, address, self.result_access(align))
                })
                .collect(),
        };
        if let Some(saved) = unaligned {
            self.legalizer.set_stack_pointer(saved);
        }
        results
    }

    /// A copy's offset is aligned, and `va_arg` finds it by aligning its address, so the stack
    /// pointer must be aligned as well. Gives the stack pointer to restore, if it had to move.
    fn align_stack_for_copies(
        &mut self,
        info: &ConventionInfo,
        signature: &Signature,
    ) -> Option<Value> {
        let tables = &self.target().tables;
        (tables.runtime.has_fixed_alignment && info.words.is_empty()).then_some(())?;
        let aligns = signature.parameters.iter().filter_map(|parameter| match parameter.passing {
            Passing::Copied { align, .. } => Some(align),
            _ => None,
        });
        let align = aligns.max().filter(|&align| align > tables.stack_align)?;
        self.legalizer.stack_object(0, 1, Placement::Dynamic);
        let saved = self.legalizer.stack_pointer();
        let lowered = self.legalizer.op_constant(Op::AND, saved, -(align as i64));
        self.legalizer.set_stack_pointer(lowered);
        Some(saved)
    }

    pub(super) fn result_access(&self, align: u64) -> Access {
        Access::aligned(align.min(self.target().tables.stack_align as u64))
    }

    pub fn tail_call(
        &mut self,
        signature: &Signature,
        callee: Value,
        arguments: &[Value],
        required: bool,
    ) -> bool {
        let Some(info) = self.check_call(signature, callee, arguments) else { return false };
        if self.legalizer.graph.as_read {
            return self.tail_call_as_read(signature, callee, arguments);
        } else if self.entry().lowering.is_some() {
            return false;
        } else if let Some((info, passed)) = self.passed_signature(signature) {
            let is_in_frame = |own| self.form(info, Side::Argument, own) == Form::Address;
            if signature.parameters.iter().any(is_in_frame) {
                return false;
            }
            let arguments =
                self.passed_values(info, Side::Argument, &signature.parameters, arguments);
            return self.tail_call(&passed, callee, &arguments, required);
        }
        let assignment = self.assign_arguments(info, signature, false);
        let callee_node = self.legalizer.graph.dag.node(callee.node);
        // A linker may turn a call to a missing weak function into nothing, but not a jump.
        let is_weak = callee_node.op == Op::SYMBOL && callee_node.symbol_traits().has(Traits::WEAK);
        let same_results =
            self.entry().results.is_empty() || self.entry().results[..] == signature.results[..];
        let stack_fits = !assignment.uses_stack()
            || (required && assignment.stack_end() <= self.entry().stack_end);
        let is_preserved = |place: &Place| matches!(place, Place::Register(register) if info.preserved.contains(register));
        if signature.convention != self.entry().convention
            || (is_weak && !required)
            || !same_results
            || !stack_fits
            || self.entry().has_copied_parameters
            || signature
                .parameters
                .iter()
                .any(|parameter| matches!(parameter.passing, Passing::Copied { .. }))
            || assignment.places.iter().any(is_preserved)
            || self.assign_results(info, &signature.results).is_none()
            || self.legalizer.refuses(Op::TAIL_CALL, Type::VOID, &[callee])
        {
            return false;
        }
        let outgoing = self.prepare_arguments(info, signature, None, arguments, &assignment.places);
        if !outgoing.stack.is_empty() {
            for object in &mut self.legalizer.graph.dag.frame.objects {
                if let Placement::Argument { immutable, .. } = &mut object.placement {
                    *immutable = false;
                }
            }
        }
        for &(offset, value) in &outgoing.stack {
            let slot = self.argument_slot(offset, value.ty.bytes() as u64, false);
            let (address, align) = (
                self.legalizer.slot_address(slot),
                self.legalizer.graph.dag.frame.objects[slot.index()].align,
            );
            self.legalizer.store(value, address, Access::aligned(align));
        }
        self.transfer(Op::TAIL_CALL, &[callee], signature.convention, &outgoing.registers, &[]);
        self.legalizer.graph.dag.frame.has_tail_calls = true;
        self.legalizer.graph.end_block(&mut [], false);
        true
    }

    fn check_call(
        &mut self,
        signature: &Signature,
        callee: Value,
        arguments: &[Value],
    ) -> Option<&'static ConventionInfo> {
        let node = self.legalizer.graph.dag.node(callee.node);
        let is_missing = !self.target().tables.device.has_library
            && node.op == Op::SYMBOL
            && matches!(node.symbol(), Symbol::Library(_));
        if is_missing || self.target().has_argument_buffer(signature.convention) {
            let problem = format!(
                "{} cannot make this call, so the callee must be inlined",
                self.target().name()
            );
            let callee = self.legalizer.graph.dag.node(callee.node);
            let message = match callee.symbol() {
                Symbol::Library(index) if callee.op == Op::SYMBOL => self.legalizer.lacks_library(
                    &self.legalizer.graph.dag.frame.library_functions[index as usize],
                ),
                _ => self.target().unprepared(&problem),
            };
            self.legalizer.graph.unsupported(message);
        }
        self.legalizer.graph.expect(callee, self.legalizer.legality.pointer, "the callee");
        self.check_values("the callee takes", &signature.parameters, arguments);
        self.convention(signature.convention).filter(|_| !self.legalizer.graph.has_failed())
    }

    pub(super) fn check_values(
        &mut self,
        what: &str,
        parameters: &[Parameter],
        values: &[Value],
    ) -> bool {
        let (wanted, given) =
            (parameters.iter().map(|parameter| parameter.ty), values.iter().map(|value| value.ty));
        if !wanted.clone().eq(given.clone()) {
            let (wanted, given): (Vec<_>, Vec<_>) = (wanted.collect(), given.collect());
            self.legalizer.graph.fail(format!("{what} {wanted:?}, but gets {given:?}"));
        }
        !self.legalizer.graph.has_failed()
    }

    /// The register-sized pieces of a value, extended and ordered as conventions pass them.
    #[inline]
    pub(super) fn pieces_to_pass(
        &mut self,
        info: &ConventionInfo,
        parameter: Parameter,
        mut value: Value,
    ) -> SmallVec<[Value; 4]> {
        // Other compilers take a whole byte of a truth value.
        let unextended_truth = value.ty == Type::I1 && parameter.extension == Op::ANYEXT;
        let extension = if unextended_truth { Op::ZEXT } else { parameter.extension };
        if info.has(Switches::WHOLE_WORDS)
            && value.ty.is_int()
            && value.ty < self.legalizer.legality.word
        {
            value = self.legalizer.convert(extension, self.legalizer.legality.word, value);
        }
        let mut pieces = self.legalizer.registers_of(value, extension);
        if !value.ty.is_vector() {
            self.legalizer.in_memory_order(&mut pieces);
        } else if self.target().is_big_endian() {
            self.order_lane_words(value.ty, &mut pieces);
        }
        pieces
    }

    /// Lanes pass in their order, but the words of each pass as those of a scalar.
    #[cold]
    fn order_lane_words(&mut self, vector: Type, pieces: &mut [Value]) {
        if pieces.first().is_some_and(|piece| !piece.ty.is_vector()) {
            pieces.chunks_mut(pieces.len() / vector.lanes() as usize).for_each(<[_]>::reverse);
        }
    }

    /// The value of a parameter, from the pieces that passed for it.
    #[inline]
    pub(super) fn value_of_pieces(&mut self, ty: Type, pieces: &mut [Value]) -> Value {
        match *pieces {
            [word] if ty.is_int() && self.legalizer.register_shape(ty).0 != word.ty => {
                return self.legalizer.convert(Op::TRUNC, ty, word);
            }
            _ if !ty.is_vector() => self.legalizer.in_memory_order(pieces),
            _ if self.target().is_big_endian() => self.order_lane_words(ty, pieces),
            _ => {}
        }
        self.legalizer.join(ty, pieces)
    }

    /// Does all that might itself need a call, before the call sequence begins.
    fn prepare_arguments(
        &mut self,
        info: &ConventionInfo,
        signature: &Signature,
        result_area: Option<Value>,
        arguments: &[Value],
        places: &[Place],
    ) -> Outgoing {
        let mut outgoing = Outgoing::default();
        let mut places = places.iter();
        let hidden = result_area.map(|area| (Parameter::new(area.ty), area));
        for (parameter, value) in hidden
            .into_iter()
            .chain(signature.parameters.iter().copied().zip(arguments.iter().copied()))
        {
            for (piece, &place) in
                self.pieces_to_pass(info, parameter, value).into_iter().zip(&mut places)
            {
                match (place, parameter.passing) {
                    (Place::Register(register), _) => outgoing.registers.push((register, piece)),
                    (Place::Stack(offset), Passing::Copied { size, align }) => {
                        let access =
                            Access::aligned(align as u64).in_space(self.target().stack_space());
                        let done = self.copy_into_words(
                            info,
                            &mut outgoing,
                            offset,
                            (piece, access),
                            size,
                        );
                        let rest =
                            (self.legalizer.offset(piece, done as u64), access.at(done as u64));
                        outgoing.copies.push((offset + done as i32, rest, size - done))
                    }
                    (Place::Stack(offset), _) if info.word_at(offset).is_some() => {
                        self.pass_in_words(info, &mut outgoing, offset, piece)
                    }
                    (Place::Stack(offset), _) => {
                        let padding = self.slot_padding(info, piece.ty) as i32;
                        outgoing.stack.push((offset + padding, piece))
                    }
                }
            }
        }
        outgoing
    }

    fn write_stack_arguments(&mut self, outgoing: &Outgoing) {
        if outgoing.stack.is_empty() && outgoing.copies.is_empty() {
            return;
        }
        let (base, space) = (self.outgoing_arguments(), self.target().stack_space());
        let stack = Access::aligned(self.target().tables.stack_align as u64).in_space(space);
        for &(offset, value) in &outgoing.stack {
            let address = self.legalizer.offset(base, offset as u64);
            self.legalizer.store(value, address, stack.at(offset as u64));
        }
        for &(offset, source, size) in &outgoing.copies {
            let address = self.legalizer.offset(base, offset as u64);
            self.legalizer.copy_without_call(
                (address, stack.at(offset as u64)),
                source,
                size as u64,
            );
        }
    }

    /// Where a call's stack arguments start. The stack pointer may count for a whole wave.
    fn outgoing_arguments(&mut self) -> Value {
        let target = self.target();
        let scaled =
            target.device().wave_size.and(target.tables.runtime.operation(Duty::LaneAddress));
        match (scaled, target.tables.stack_pointer, target.pointer_type(target.stack_space())) {
            (Some(op), Some(register), Some(ty)) => {
                let pointer = self.legalizer.get_register(ty, register);
                self.legalizer.target_op(op, &[pointer]).first().copied().unwrap_or(pointer)
            }
            _ => self.legalizer.stack_pointer(),
        }
    }

    /// Moves values into their registers, and builds the operation that passes them on.
    pub(super) fn transfer(
        &mut self,
        op: Op,
        operands: &[Value],
        convention: Convention,
        uses: &[(Register, Value)],
        defs: &[Register],
    ) {
        let info = &self.target().tables.conventions[convention.0 as usize];
        let (uses, defs) = if info.has(Switches::BY_POSITION) {
            for &(_, value) in uses {
                let extra = Extra { code: Position::Argument as u8, ..Extra::default() };
                let node =
                    self.legalizer.graph.draft(Op::SET_REGISTER, Type::VOID, &[value], extra);
                self.legalizer.graph.chain = self.legalizer.graph.push(node);
            }
            Default::default()
        } else {
            uses.iter().for_each(|&(register, value)| self.legalizer.set_register(register, value));
            (uses, defs)
        };
        let registers = &mut self.legalizer.graph.dag.transfer_registers;
        let start = registers.len() as u32;
        registers.extend(uses.iter().map(|pair| pair.0));
        let middle = registers.len() as u32;
        registers.extend(defs);
        self.legalizer.graph.dag.transfers.push(Transfer {
            convention,
            uses: start..middle,
            defs: middle..registers.len() as u32,
            result: None,
        });
        self.legalizer.apply(
            op,
            Type::VOID,
            operands,
            Extra::payload(self.legalizer.graph.dag.transfers.len() as u64 - 1),
        );
    }

    /// A value that arrives in a register, or by position.
    #[inline]
    pub(super) fn arrival(
        &mut self,
        info: &ConventionInfo,
        ty: Type,
        register: Register,
        position: Position,
    ) -> Value {
        let code = if info.has(Switches::BY_POSITION) { position as u8 } else { 0 };
        let node = Node { code, ..Node::leaf(Op::GET_REGISTER, ty, register.0 as u64) };
        Value { node: self.legalizer.graph.push(node), ty }
    }

    fn receive_results(
        &mut self,
        info: &ConventionInfo,
        results: &[Parameter],
        registers: &[Register],
    ) -> Vec<Value> {
        // All registers are read before any is taken apart, which might overwrite another.
        let mut pieces: SmallVec<[Value; 4]> = SmallVec::new();
        for &result in results {
            let (ty, count) = self.passed_shape(info, result.ty);
            for &register in registers.iter().skip(pieces.len()).take(count) {
                pieces.push(self.arrival(info, ty, register, Position::Result));
                if count == 1 {
                    self.assume_passed(pieces[pieces.len() - 1], result);
                }
            }
        }
        let mut rest = &mut pieces[..];
        let receive = |result: &Parameter| {
            let own = rest.split_off_mut(..self.passed_shape(info, result.ty).1);
            self.value_of_pieces(result.ty, own.unwrap_or_default())
        };
        results.iter().map(receive).collect()
    }
}
