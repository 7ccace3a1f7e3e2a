//! The caller's side of a calling convention.

use super::assign::{Place, result_layout};
use super::{Access, Builder, Extra, Value};
use crate::dag::Transfer;
use crate::machine::Placement;
use crate::signature::Passing;
use crate::symbol::Traits;
use crate::target::tables::ConventionInfo;
use crate::{Convention, Parameter, Register, Signature, Symbol};
use isel_ops::{Op, Type};
use smallvec::SmallVec;

/// Arguments, ready to be put in their places.
#[derive(Default)]
struct Outgoing {
    registers: SmallVec<[(Register, Value); 8]>,
    stack: Vec<(u32, Value)>,
    /// Offset, source, size and alignment.
    copies: Vec<(u32, Value, u32, u32)>,
}

impl Builder<'_> {
    /// Calls the function at `callee`, and gives its results.
    pub fn call(
        &mut self,
        signature: &Signature,
        callee: Value,
        arguments: &[Value],
    ) -> Vec<Value> {
        let Some(info) = self.check_call(signature, callee, arguments) else {
            return signature.results.iter().map(|result| self.refuse(result.ty, "")).collect();
        };
        if self.legality.as_read {
            return self.call_as_read(signature, callee, arguments);
        } else if let Some(passed) = self.passed_signature(signature) {
            let arguments = self.passed_values(arguments);
            let results = self.call(&passed, callee, &arguments);
            return self.received_values(&signature.results, &results);
        }
        let declared = self.expanding.take();
        let returned = self.assign_results(info, &signature.results);
        let result_area = returned.is_none().then(|| {
            let slot = self.stack_slot(result_layout(&signature.results).1, 16);
            self.slot_address(slot)
        });
        let assignment = self.assign_arguments(info, &signature.parameters, result_area.is_some());
        let mut outgoing =
            self.prepare_arguments(info, signature, result_area, arguments, &assignment.places);
        if self.dag.frame.plan.is_some() {
            self.count_passed_registers(returned.as_ref(), None);
            outgoing.registers.extend(self.forwarded());
        }

        let size = self.count(assignment.stack_end);
        self.effect(Op::CALL_BEGIN, &[size]);
        self.write_stack_arguments(&outgoing);
        let defs: SmallVec<[Register; 4]> =
            (returned.iter().flat_map(|assignment| &assignment.places))
                .filter_map(|place| {
                    if let Place::Register(register) = place { Some(*register) } else { None }
                })
                .collect();
        self.transfer(Op::CALL, &[callee], signature.convention, &outgoing.registers, &defs);
        self.effect(Op::CALL_END, &[size]);
        self.dag.frame.has_calls = true;

        let results = match result_area {
            None => self.receive_results(&signature.results, &defs),
            Some(area) => (signature.results.iter().zip(result_layout(&signature.results).0))
                .map(|(result, (offset, align))| {
                    let address = self.offset(area, offset);
                    self.load(result.ty, address, Access::aligned(align))
                })
                .collect(),
        };
        self.expanding = declared;
        results
    }

    /// Ends the block by jumping to `callee`, which returns in this function's place. Its results
    /// must be this function's, or this function has none, and it must not use this frame.
    ///
    /// Gives `false`, and builds nothing, if the conventions do not allow it. Arguments overwrite
    /// this function's own on the stack only if the call is `required`.
    pub fn tail_call(
        &mut self,
        signature: &Signature,
        callee: Value,
        arguments: &[Value],
        required: bool,
    ) -> bool {
        let Some(info) = self.check_call(signature, callee, arguments) else { return false };
        if self.legality.as_read {
            return self.tail_call_as_read(signature, callee, arguments);
        } else if let Some(passed) = self.passed_signature(signature) {
            let arguments = self.passed_values(arguments);
            return self.tail_call(&passed, callee, &arguments, required);
        }
        let assignment = self.assign_arguments(info, &signature.parameters, false);
        let callee_node = self.dag.node(callee.node);
        // A linker may turn a call to a missing weak function into nothing, but not a jump.
        let is_weak = callee_node.op == Op::SYMBOL && callee_node.symbol_traits().has(Traits::WEAK);
        let same_results =
            self.entry.results.is_empty() || self.entry.results[..] == signature.results[..];
        let stack_fits =
            !assignment.uses_stack() || (required && assignment.stack_end <= self.entry.stack_end);
        if signature.convention != self.entry.convention
            || (is_weak && !required)
            || !same_results
            || !stack_fits
            || self.entry.has_copied_parameters
            || self.dag.frame.plan.is_some()
            || signature
                .parameters
                .iter()
                .any(|parameter| matches!(parameter.passing, Passing::Copied { .. }))
            || self.assign_results(info, &signature.results).is_none()
        {
            return false;
        }
        let outgoing = self.prepare_arguments(info, signature, None, arguments, &assignment.places);
        if !outgoing.stack.is_empty() {
            for object in &mut self.dag.frame.objects {
                if let Placement::Argument { immutable, .. } = &mut object.placement {
                    *immutable = false;
                }
            }
        }
        for &(offset, value) in &outgoing.stack {
            let slot = self.argument_slot(offset, value.ty.bytes() as u64, false);
            let (address, align) =
                (self.slot_address(slot), self.dag.frame.objects[slot.index()].align);
            self.store(value, address, Access::aligned(align));
        }
        self.transfer(Op::TAIL_CALL, &[callee], signature.convention, &outgoing.registers, &[]);
        self.dag.frame.has_tail_calls = true;
        self.end_block(&mut [], false);
        true
    }

    fn check_call(
        &mut self,
        signature: &Signature,
        callee: Value,
        arguments: &[Value],
    ) -> Option<&'static ConventionInfo> {
        let node = self.dag.node(callee.node);
        let is_missing = !self.target.tables.device.has_library
            && node.op == Op::SYMBOL
            && matches!(node.symbol(), Symbol::Library(_));
        if is_missing || self.target.has_argument_buffer(signature.convention) {
            let problem = format!(
                "{} cannot make this call, so the callee must be inlined",
                self.target.name()
            );
            let callee = self.dag.node(callee.node);
            let message = match callee.symbol() {
                Symbol::Library(index) if callee.op == Op::SYMBOL => {
                    self.lacks_library(&self.dag.frame.library_functions[index as usize])
                }
                _ => self.target.unprepared(&problem),
            };
            self.fail(message);
        }
        self.expect(callee, self.legality.pointer, "the callee");
        self.check_values("the callee takes", &signature.parameters, arguments);
        self.convention(signature.convention).filter(|_| !self.has_failed())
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
            self.fail(format!("{what} {wanted:?}, but gets {given:?}"));
        }
        !self.has_failed()
    }

    /// The register-sized pieces of a value, extended and ordered as conventions pass them.
    pub(super) fn pieces_to_pass(
        &mut self,
        parameter: Parameter,
        value: Value,
    ) -> SmallVec<[Value; 4]> {
        // Other compilers take a whole byte of a truth value.
        let unextended_truth = value.ty == Type::I1 && parameter.extension == Op::ANYEXT;
        let mut pieces =
            self.registers_of(value, if unextended_truth { Op::ZEXT } else { parameter.extension });
        self.in_memory_order(&mut pieces);
        pieces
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
                self.pieces_to_pass(parameter, value).into_iter().zip(&mut places)
            {
                match (place, parameter.passing) {
                    (Place::Register(register), _) => outgoing.registers.push((register, piece)),
                    (Place::Stack(offset), Passing::Copied { size, align }) => {
                        outgoing.copies.push((offset, piece, size, align))
                    }
                    (Place::Stack(offset), _) => {
                        outgoing.stack.push((offset + self.slot_padding(info, piece.ty), piece))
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
        let (base, space) = (self.outgoing_arguments(), self.target.stack_space());
        let stack = Access::aligned(self.target.tables.stack_align as u64).in_space(space);
        for &(offset, value) in &outgoing.stack {
            let address = self.offset(base, offset as u64);
            self.store(value, address, stack.at(offset as u64));
        }
        for &(offset, source, size, align) in &outgoing.copies {
            let address = self.offset(base, offset as u64);
            self.copy_without_call(
                (address, stack.at(offset as u64)),
                (source, Access::aligned(align as u64).in_space(space)),
                size as u64,
            );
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
        for &(register, value) in uses {
            self.set_register(register, value);
        }
        let registers = &mut self.dag.transfer_registers;
        let start = registers.len() as u32;
        registers.extend(uses.iter().map(|pair| pair.0));
        let middle = registers.len() as u32;
        registers.extend(defs);
        self.dag.transfers.push(Transfer {
            convention,
            uses: start..middle,
            defs: middle..registers.len() as u32,
        });
        self.apply(op, Type::VOID, operands, Extra::payload(self.dag.transfers.len() as u64 - 1));
    }

    fn receive_results(&mut self, results: &[Parameter], registers: &[Register]) -> Vec<Value> {
        let mut registers = registers.iter();
        let receive = |&result: &Parameter| {
            let (ty, count) = self.register_shape(result.ty);
            let mut pieces: SmallVec<[Value; 4]> = registers
                .by_ref()
                .take(count)
                .map(|&register| self.get_register(ty, register))
                .collect();
            if let [piece] = pieces[..] {
                self.assume_passed(piece, result);
            }
            self.in_memory_order(&mut pieces);
            self.assemble(result.ty, &mut pieces.into_iter())
        };
        results.iter().map(receive).collect()
    }
}
