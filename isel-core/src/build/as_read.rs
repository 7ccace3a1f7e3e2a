//! Building a function as it is read, for the evaluator: nothing is folded, shared, legalized or
//! expanded, and no calling convention places the values of a call.

use super::{Access, Builder, Case, Extra, Value};
use crate::dag::{Edge, Node};
use crate::signature::Passing;
use crate::{Block, Dag, Signature, Subtarget};
use isel_ops::{Cond, Op, Type};

impl<'dag> Builder<'dag> {
    /// Like [`Builder::new`], but every operation stays as it is given, whatever its types.
    /// The result can be evaluated, but not selected.
    #[doc(hidden)]
    pub fn as_read(
        dag: &'dag mut Dag,
        subtarget: Subtarget,
        signature: &Signature,
    ) -> Builder<'dag> {
        let mut builder = Builder::start(dag, subtarget, signature);
        builder.legality.admit_all_scalars();
        if subtarget.target.has_argument_buffer(signature.convention) {
            match subtarget.target.device().records {
                Some(scheme) => builder.receive_records(scheme, signature),
                None => builder.receive_parameters(signature),
            }
            return builder;
        }
        if let Some(planner) = subtarget.target.tables.device.planner
            && let Some(info) = builder.convention(signature.convention)
        {
            builder.plan_launch(planner, info, signature);
        }
        let parameter = |builder: &mut Builder, ty, position: usize| {
            builder.register_shape(ty);
            Value { node: builder.push(Node::leaf(Op::PARAMETER, ty, position as u64)), ty }
        };
        builder.entry.parameters = (signature.parameters.iter().enumerate())
            .map(|(position, declared)| parameter(&mut builder, declared.ty, position))
            .collect();
        if signature.variadic.is_some() {
            let (pointer, position) = (builder.legality.pointer, signature.parameters.len());
            builder.entry.unnamed = Some(parameter(&mut builder, pointer, position));
        }
        for (position, declared) in signature.parameters.iter().enumerate() {
            if let Passing::Copied { size, align } = declared.passing {
                let slot = builder.stack_slot(size as u64, align as u64);
                let copy = builder.slot_address(slot);
                let original = std::mem::replace(&mut builder.entry.parameters[position], copy);
                builder.copy_bytes(copy, original, size);
                builder.entry.has_copied_parameters = true;
            }
        }
        builder
    }

    pub(super) fn copy_bytes(&mut self, to: Value, from: Value, size: u32) {
        let (size, access) = (self.int(self.legality.pointer, size as i64), Access::aligned(1));
        self.copy_memory((to, access), (from, access), size, false);
    }

    #[cold]
    pub(super) fn wide_int_as_read(&mut self, ty: Type, word_at: impl Fn(usize) -> u64) -> Value {
        let words: Vec<Value> = (0..ty.bits().div_ceil(64) as usize)
            .map(|index| self.int(Type::I64, word_at(index) as i64))
            .collect();
        self.join(ty, &words)
    }

    fn variadic_node(&mut self, op: Op, results: &[Type], operands: &[Value]) -> Vec<Value> {
        if operands.len() > u16::MAX as usize {
            self.fail("a call or return has too many values");
        }
        let ty = results.first().copied().unwrap_or(Type::VOID);
        let node = self.draft(op, ty, operands, Extra::default());
        let id = self.push(node);
        self.push_results(id, results).into_vec()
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
            self.set_register(register, value);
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
            && !self.entry.has_copied_parameters
            && self.dag.frame.plan.is_none()
            && !signature.parameters.iter().any(|parameter| is_copied(parameter.passing))
            && (self.entry.results.is_empty() || self.entry.results[..] == signature.results[..]);
        if is_possible {
            self.leave_as_read(Op::TAIL_CALL, &[&[callee], arguments].concat());
        }
        is_possible
    }

    #[cold]
    pub(super) fn leave_as_read(&mut self, op: Op, operands: &[Value]) {
        self.variadic_node(op, &[], operands);
        self.end_block(&mut [], false);
    }

    /// One `brcond` for each case, all in the same block.
    #[cold]
    pub(super) fn switch_as_read(&mut self, value: Value, cases: &[Case], default: Option<Block>) {
        let mut edges = Vec::new();
        for case in cases {
            let is_equal = self.compare_constant(Cond::Eq, value, case.value);
            let label = self.label(case.block);
            self.effect(Op::BRCOND, &[is_equal, label]);
            edges.push(Edge { to: case.block, weight: 1 });
        }
        if let Some(default) = default {
            let label = self.label(default);
            self.effect(Op::BR, &[label]);
            edges.push(Edge { to: default, weight: 1 });
        }
        self.end_block(&mut edges, false);
    }
}
