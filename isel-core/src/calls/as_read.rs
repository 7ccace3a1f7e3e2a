//! Building a function as it is read, for the evaluator: nothing is folded, shared, legalized or
//! expanded, and no calling convention places the values of a call.

use super::CallLowering;
use crate::graph::{Access, Extra, Node, Value};
use crate::target::{Passing, Signature};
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
        if signature.variadic.is_some() {
            operands.push(self.store_unnamed(signature, arguments, named));
        }
        let results: Vec<Type> = signature.results.iter().map(|result| result.ty).collect();
        for (register, value) in self.forwarded(signature) {
            self.legalizer.set_register(register, value);
        }
        self.variadic_node(Op::CALL, &results, &operands)
    }

    /// Copied and unnamed arguments may lie in this frame, which must then outlive the call.
    #[cold]
    pub(super) fn tail_call_as_read(
        &mut self,
        signature: &Signature,
        callee: Value,
        arguments: &[Value],
    ) -> bool {
        let is_copied = |passing| matches!(passing, Passing::Copied { .. });
        let is_possible = signature.variadic.is_none_or(|named| named == arguments.len())
            && !self.entry().has_copied_parameters
            && !self.target().device().plans_launch
            && !signature.parameters.iter().any(|parameter| is_copied(parameter.passing))
            && (self.entry().results.is_empty()
                || self.entry().results[..] == signature.results[..]);
        if is_possible {
            self.leave_as_read(Op::TAIL_CALL, &[&[callee], arguments].concat());
        }
        is_possible
    }

    #[cold]
    pub(super) fn leave_as_read(&mut self, op: Op, operands: &[Value]) {
        self.variadic_node(op, &[], operands);
        self.legalizer.graph.end_block(&mut [], false);
    }
}
