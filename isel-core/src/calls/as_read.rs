//! Building a function as it is read, for the evaluator: nothing is folded, shared, legalized or
//! expanded, and no calling convention places the values of a call.

use super::CallLowering;
use super::assign::Step;
use super::form::Form;
use crate::graph::{Access, Extra, Node, Value};
use crate::target::{Passing, Signature};
use isel_ops::convention::Switches;
use isel_ops::{Op, Type};

impl CallLowering<'_> {
    pub(crate) fn receive_as_read(&mut self, signature: &Signature) {
        if let Some(values) = self.lowered(|lowering, calls| lowering.receive(calls, signature)) {
            return self.entry_mut().parameters = values;
        } else if self.target().has_argument_buffer(signature.convention) {
            return self.receive_parameters(signature);
        }
        let parameter = |this: &mut Self, ty, position: usize| {
            this.legalizer.register_shape(ty);
            Value {
                node: this.legalizer.graph.push(Node::leaf(Op::PARAMETER, ty, position as u64)),
                ty,
            }
        };
        self.entry_mut().parameters = (signature.parameters.iter().enumerate())
            .map(|(position, declared)| parameter(self, declared.ty, position))
            .collect();
        if signature.variadic.is_some() {
            let (pointer, position) = (self.legalizer.legality.pointer, signature.parameters.len());
            self.entry_mut().unnamed = Some(parameter(self, pointer, position));
        }
        for (position, declared) in signature.parameters.iter().enumerate() {
            if let Passing::Copied { size, align } = declared.passing {
                let slot = self.legalizer.stack_slot(size as u64, align as u64);
                let copy = self.legalizer.slot_address(slot);
                let original = std::mem::replace(&mut self.entry_mut().parameters[position], copy);
                self.copy_bytes(copy, original, size);
                self.entry_mut().has_copied_parameters = true;
            }
        }
    }

    pub(super) fn copy_bytes(&mut self, to: Value, from: Value, size: u32) {
        let (size, access) =
            (self.legalizer.int(self.legalizer.legality.pointer, size as i64), Access::aligned(1));
        self.legalizer.copy_memory((to, access), (from, access), size, false);
    }

    fn variadic_node(&mut self, op: Op, results: &[Type], operands: &[Value]) -> Vec<Value> {
        if operands.len() > u16::MAX as usize {
            self.legalizer.graph.unsupported("a call or return has too many values");
        }
        let ty = results.first().copied().unwrap_or(Type::VOID);
        let node = self.legalizer.graph.draft(op, ty, operands, Extra::default());
        let id = self.legalizer.graph.push(node);
        self.legalizer.graph.push_results(id, results).into_vec()
    }

    #[cold]
    pub(super) fn call_as_read(
        &mut self,
        signature: &Signature,
        callee: Value,
        arguments: &[Value],
    ) -> Vec<Value> {
        let named = signature.variadic.unwrap_or(usize::MAX).min(arguments.len());
        let mut operands = [&[callee], &arguments[..named]].concat();
        if signature.forwards_unnamed {
            operands.extend(self.entry().unnamed);
        } else if signature.variadic.is_some() {
            operands.push(self.store_unnamed(signature, arguments, named));
        }
        let results: Vec<Type> = signature.results.iter().map(|result| result.ty).collect();
        for (register, value) in self.forwarded(signature) {
            self.legalizer.set_register(register, value);
        }
        self.variadic_node(Op::CALL, &results, &operands)
    }

    /// Lays the unnamed arguments out in the frame, as on the stack once no register is left, which
    /// is where `va_arg` looks. Gives their address.
    fn store_unnamed(&mut self, signature: &Signature, arguments: &[Value], named: usize) -> Value {
        let Some(assignment) = self.assignment(signature) else {
            return self.legalizer.graph.refuse(self.legalizer.legality.pointer, "");
        };
        let info = assignment.info;
        let steps = assignment.arguments.steps.iter().filter(|step| !step.is_part);
        let steps = steps.skip(assignment.has_results_in_memory as usize);
        let (slot, widest) = (info.slot as u64, self.target().tables.stack_align as u64);
        let (mut end, mut packed, mut stores) = (0u64, 0, Vec::new());
        let mut area_align = widest;
        for (&Step { parameter, form, .. }, &value) in steps.zip(arguments).skip(named) {
            let (ty, bytes) = (parameter.ty, parameter.ty.bytes() as u64);
            let (mut value, mut copied) = (value, None);
            let (size, align, padding) = match parameter.passing {
                _ if form == Form::Address => {
                    value = self.copy_in_frame(parameter, value);
                    self.unnamed_shape(info, value.ty)
                }
                _ if packed > 0 => {
                    packed -= 1;
                    (bytes, 1, 0)
                }
                Passing::Copied { size, align } => {
                    copied = Some(size);
                    (size as u64, slot.max(align as u64), 0)
                }
                Passing::Members { length, align, is_array: true }
                    if info.has(Switches::WHOLE_ARRAYS) && (ty.is_float() || bytes >= slot) =>
                {
                    packed = length.saturating_sub(1);
                    (bytes, widest.min(align as u64).max(slot), 0)
                }
                _ => self.unnamed_shape(info, ty),
            };
            area_align = area_align.max(align);
            stores.push((end.next_multiple_of(align) + padding, value, copied));
            end = end.next_multiple_of(align) + size;
        }
        let area = self.legalizer.stack_slot(end.next_multiple_of(slot), area_align);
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

    /// Copied and unnamed arguments may lie in this frame, which must then outlive the call. So a
    /// `required` one is then a plain call and a return.
    #[cold]
    pub(super) fn tail_call_as_read(
        &mut self,
        signature: &Signature,
        callee: Value,
        arguments: &[Value],
        required: bool,
    ) -> bool {
        let is_copied = |passing| matches!(passing, Passing::Copied { .. });
        let results = &self.entry().results;
        if self.target().device().plans_launch
            || !(results.is_empty() || results[..] == signature.results[..])
        {
            return false;
        }
        let needs_frame = signature.variadic.is_some_and(|named| named < arguments.len())
            || signature.forwards_unnamed
            || self.entry().has_copied_parameters
            || signature.parameters.iter().any(|parameter| is_copied(parameter.passing));
        if !needs_frame {
            self.leave_as_read(Op::TAIL_CALL, &[&[callee], arguments].concat());
        } else if required {
            let results = self.call_as_read(signature, callee, arguments);
            self.leave_as_read(Op::RET, &results[..self.entry().results.len()]);
        }
        !needs_frame || required
    }

    #[cold]
    pub(super) fn leave_as_read(&mut self, op: Op, operands: &[Value]) {
        self.variadic_node(op, &[], operands);
        self.legalizer.graph.end_block(&mut [], false);
    }
}
