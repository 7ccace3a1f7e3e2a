//! The caller's side of a calling convention.

use super::CallLowering;
use super::assign::{Assignment, Passage, Step};
use super::form::Values;
use super::places::Place;
use super::results::result_layout;
use crate::cfg::Block;
use crate::graph::{Access, Extra, Node, Transfer, Value};
use crate::machine::Placement;
use crate::rules::Position;
use crate::symbol::Symbol;
use crate::target::convention::ConventionInfo;
use crate::target::{Convention, Parameter, Passing, Register, Signature};
use isel_ops::convention::Duty;
use isel_ops::{Op, Type};
use smallvec::SmallVec;

/// Arguments, ready to be put in their places.
#[derive(Default)]
pub(super) struct Outgoing {
    pub registers: SmallVec<[(Register, Value); 8]>,
    pub by_position: SmallVec<[Value; 8]>,
    pub stack: Vec<(i32, Value)>,
    pub copies: Vec<StackCopy>,
}

/// The bytes of a `byval` argument that lie on the stack.
#[derive(Clone, Copy)]
pub(super) struct StackCopy {
    pub offset: i32,
    pub source: (Value, Access),
    pub size: u32,
}

impl CallLowering<'_> {
    pub fn call(
        &mut self,
        signature: &Signature,
        callee: Value,
        arguments: &[Value],
    ) -> Vec<Value> {
        self.call_unwinding(signature, callee, arguments, None)
    }

    /// `pad` is where it leads if it unwinds.
    pub(super) fn call_unwinding(
        &mut self,
        signature: &Signature,
        callee: Value,
        arguments: &[Value],
        pad: Option<Block>,
    ) -> Vec<Value> {
        let results = match self.check_call(signature, callee, arguments) {
            None => None,
            Some(_) if self.legalizer.graph.as_read => {
                Some(self.call_as_read(signature, callee, arguments))
            }
            Some((convention, info)) => {
                let declared = self.legalizer.expanding.take();
                let results = self
                    .lowered(|lowering, calls| lowering.call(calls, signature, callee, arguments))
                    .or_else(|| {
                        self.call_by((convention, info), signature, callee, arguments, pad)
                    });
                self.legalizer.graph.dag.frame.has_calls = true;
                self.legalizer.expanding = declared;
                results
            }
        };
        results.unwrap_or_else(|| self.placeholders(&signature.results))
    }

    /// What stands for values after an error.
    #[cold]
    pub(super) fn placeholders(&mut self, list: &[Parameter]) -> Vec<Value> {
        list.iter().map(|parameter| self.legalizer.graph.refuse(parameter.ty, "")).collect()
    }

    fn call_by(
        &mut self,
        (convention, info): (Convention, &'static ConventionInfo),
        signature: &Signature,
        callee: Value,
        arguments: &[Value],
        pad: Option<Block>,
    ) -> Option<Vec<Value>> {
        if signature.forwards_unnamed {
            self.legalizer.graph.fail("only a tail call can forward unnamed arguments");
        }
        let assignment = &mut Assignment::new(convention, info);
        self.assign(signature, assignment).then_some(())?;
        let result_area = assignment.has_results_in_memory.then(|| self.result_area(signature));
        let mut outgoing = Outgoing::default();
        let is_plain = !assignment.arguments.has_forms && result_area.is_none();
        if is_plain && !assignment.has_buffer(signature) {
            self.prepare_arguments(assignment, arguments, None, &mut outgoing);
        } else {
            let buffer = assignment.has_buffer(signature).then(|| self.unnamed_buffer(assignment));
            let all: Values = result_area.iter().chain(arguments).chain(&buffer).copied().collect();
            let held = self.in_forms(&assignment.arguments.steps, &all, &mut Self::copy_in_frame);
            self.prepare_arguments(assignment, &held, buffer, &mut outgoing);
        }
        if self.entry().lowering.is_some() {
            self.count_passed_registers(assignment, false);
            outgoing.registers.extend(self.forwarded(signature));
        }

        let unaligned = self.align_stack(assignment);
        let size = self.legalizer.count(assignment.arguments.places.stack_end());
        self.legalizer.effect(Op::CALL_BEGIN, &[size]);
        self.write_stack_arguments(&outgoing);
        let marked = self.target().tables.runtime.operation(Duty::CallForResult);
        let result_bytes = || match result_area {
            Some(_) => Some(result_layout(&signature.results).size),
            None => signature.result_bytes(),
        };
        let returned = Some(&assignment.results);
        match marked.and_then(|op| Some((op, result_bytes()?))) {
            Some((op, bytes)) => {
                let operands = [callee, self.legalizer.count(bytes as u32)];
                self.transfer(op, &operands, convention, &outgoing, returned)
            }
            None => self.transfer(Op::CALL, &[callee], convention, &outgoing, returned),
        }
        pad.inspect(|_| self.let_unwind());
        self.legalizer.effect(Op::CALL_END, &[size]);
        let pieces = if result_area.is_none() {
            self.result_pieces(&assignment.results)
        } else {
            Values::new()
        };
        pad.inspect(|&pad| self.branch_on_unwinding(pad, &pieces));

        let results = match result_area {
            None => self.results_of_pieces(&assignment.results, pieces),
            Some(area) => self.load_results(&signature.results, area),
        };
        if let Some(saved) = unaligned {
            self.legalizer.set_stack_pointer(saved);
        }
        Some(results)
    }

    /// An argument's offset is aligned, and the callee may find it by aligning its address, so the
    /// stack pointer must be aligned as well. Gives the stack pointer to restore, if it had to move.
    #[inline]
    fn align_stack(&mut self, assignment: &Assignment) -> Option<Value> {
        let (tables, align) = (&self.target().tables, assignment.arguments.places.stack_align);
        if align <= tables.stack_align || self.entry().lowering.is_some() {
            return None;
        } else if !tables.runtime.has_fixed_alignment {
            // The frame is aligned as its objects need.
            self.legalizer.stack_slot(1, align as u64);
            return None;
        }
        self.legalizer.stack_object(0, 1, Placement::Dynamic);
        let saved = self.legalizer.stack_pointer();
        let lowered = self.legalizer.op_constant(Op::AND, saved, -(align as i64));
        self.legalizer.set_stack_pointer(lowered);
        Some(saved)
    }

    pub(super) fn check_call(
        &mut self,
        signature: &Signature,
        callee: Value,
        arguments: &[Value],
    ) -> Option<(Convention, &'static ConventionInfo)> {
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
        self.convention_of(signature).filter(|_| !self.legalizer.graph.has_failed())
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
    pub(super) fn pieces_to_pass(&mut self, step: &Step, mut value: Value) -> SmallVec<[Value; 4]> {
        let extension = step.parameter.filling();
        if step.piece == self.legalizer.legality.word
            && value.ty.is_int()
            && value.ty < step.piece
            && self.legalizer.register_shape(value.ty).0 != step.piece
        {
            value = self.legalizer.convert(extension, step.piece, value);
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

    /// Does all that might itself need a call, before the call sequence begins. `held` are the
    /// arguments in their forms.
    pub(super) fn prepare_arguments(
        &mut self,
        assignment: &Assignment,
        held: &[Value],
        buffer: Option<Value>,
        outgoing: &mut Outgoing,
    ) {
        let info = assignment.info;
        for ((step, places), &value) in assignment.arguments.held().zip(held) {
            for (piece, &place) in self.pieces_to_pass(step, value).into_iter().zip(places) {
                match (place, step.parameter.passing) {
                    (Place::Register(register), _) => outgoing.registers.push((register, piece)),
                    (Place::Position(_), _) => outgoing.by_position.push(piece),
                    (Place::Buffer(offset), _) => {
                        buffer.inspect(|&at| self.store_in_buffer(info, (at, offset), step, piece));
                    }
                    (Place::Stack(offset), Passing::Copied { size, align }) => {
                        let access =
                            Access::aligned(align as u64).in_space(self.target().stack_space());
                        let done =
                            self.copy_into_words(info, outgoing, offset, (piece, access), size);
                        let source =
                            (self.legalizer.offset(piece, done as u64), access.at(done as u64));
                        let (offset, size) = (offset + done as i32, size - done);
                        outgoing.copies.push(StackCopy { offset, source, size })
                    }
                    (Place::Stack(offset), _) if info.word_at(offset).is_some() => {
                        self.pass_in_words(info, outgoing, offset, piece)
                    }
                    (Place::Stack(offset), _) => {
                        let padding = self.slot_padding(info, piece.ty) as i32;
                        outgoing.stack.push((offset + padding, piece))
                    }
                }
            }
        }
        for &(register, ty, constant) in &assignment.constants {
            let constant = self.legalizer.int(ty, constant);
            outgoing.registers.push((register, constant));
        }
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
        for &StackCopy { offset, source, size } in &outgoing.copies {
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

    /// Moves values into their registers, and builds the operation that passes them on and gives
    /// the `results`.
    pub(super) fn transfer(
        &mut self,
        op: Op,
        operands: &[Value],
        convention: Convention,
        outgoing: &Outgoing,
        results: Option<&Passage>,
    ) {
        for &value in &outgoing.by_position {
            let extra = Extra { code: Position::Argument as u8, ..Extra::default() };
            let node = self.legalizer.graph.draft(Op::SET_REGISTER, Type::VOID, &[value], extra);
            self.legalizer.graph.chain = self.legalizer.graph.push(node);
        }
        for &(register, value) in &outgoing.registers {
            self.legalizer.set_register(register, value);
        }
        let registers = &mut self.legalizer.graph.dag.transfer_registers;
        let start = registers.len() as u32;
        registers.extend(outgoing.registers.iter().map(|pair| pair.0));
        let middle = registers.len() as u32;
        let places = results.map_or(&[][..], |results| &results.places.list);
        registers.extend(places.iter().filter_map(|place| place.register()));
        self.legalizer.graph.dag.transfers.push(Transfer {
            convention,
            uses: start..middle,
            defs: middle..registers.len() as u32,
            result: results.and_then(Passage::by_position),
        });
        self.legalizer.apply(
            op,
            Type::VOID,
            operands,
            Extra::payload(self.legalizer.graph.dag.transfers.len() as u64 - 1),
        );
    }

    /// A value that arrives by position.
    pub(super) fn arrival(&mut self, ty: Type, position: u32, side: Position) -> Value {
        let node = Node { code: side as u8, ..Node::leaf(Op::GET_REGISTER, ty, position as u64) };
        Value { node: self.legalizer.graph.push(node), ty }
    }
}
