//! Carries out a target's plan of what a function receives and passes on besides arguments.

use super::CallLowering;
use crate::graph::{Access, Node, Value};
use crate::target::convention::ConventionInfo;
use crate::target::launch::{Entrant, Environment, Forwarded, Planner, Source};
use crate::target::{Passing, Register, Signature};
use isel_ops::{Op, Type};
use std::sync::Arc;

impl CallLowering<'_> {
    /// Makes the plan, and reads its registers before anything overwrites them.
    #[cold]
    pub(super) fn plan_launch(
        &mut self,
        planner: Planner,
        info: &ConventionInfo,
        signature: &Signature,
    ) {
        let (parameters, default) = (&signature.parameters, Environment::default());
        let inreg_parameters =
            parameters.iter().filter(|it| it.passing == Passing::InRegister).count();
        let packed_end = parameters.iter().fold(0, |end: u64, parameter| {
            let size = parameter.ty.bytes().next_power_of_two() as u64;
            size + match parameter.passing {
                Passing::Placed { offset } => offset as u64,
                _ => end.next_multiple_of(size),
            }
        });
        let entrant = Entrant {
            convention: info.names[0],
            environment: signature.environment.as_deref().unwrap_or(&default),
            argument_bytes: signature.buffer_bytes.unwrap_or(packed_end as u32).min(1 << 30),
            inreg_parameters,
            other_parameters: parameters.len() - inreg_parameters,
            has_results: !signature.results.is_empty(),
        };
        let plan = match planner(&entrant) {
            Ok(_) if signature.variadic.is_some() => {
                return self
                    .legalizer
                    .graph
                    .fail(self.target().unprepared("a function cannot be variadic"));
            }
            Ok(plan) => plan,
            Err(problem) => return self.legalizer.graph.fail(problem),
        };
        for feature in &plan.features {
            if let Err(error) = self.legalizer.legality.subtarget.set_feature(feature, true) {
                self.legalizer.graph.fail(error.to_string());
            }
        }
        let forwarded = plan.forwarded.iter().map(|input| &input.source);
        let named = plan.values.iter().map(|pair| &pair.1).chain(forwarded);
        let mut pending: Vec<&Source> = named.chain(&plan.arguments).collect();
        while let Some(source) = pending.pop() {
            match source {
                Source::Register(ty, name) => self.receive_input(name, *ty, ty.bits()),
                Source::Narrow(name, bits) => self.receive_input(name, Type::I32, *bits),
                Source::Field(inner, ..) | Source::Offset(inner, _) | Source::Loaded(inner, _) => {
                    pending.push(inner)
                }
                Source::Packed(fields) => pending.extend(fields.iter().map(|field| &field.0)),
                Source::Quotient(operands) => pending.extend(&**operands),
                Source::Constant(..) | Source::Reserved(..) => {}
            }
        }
        self.legalizer.graph.dag.frame.plan = Some(Arc::new(plan));
    }

    /// `llc` sets up the way to a kernel's stack only if it has an object there.
    #[cold]
    pub(crate) fn claim_stack_if_accessed(&mut self) {
        let space = self.target().stack_space();
        let accesses =
            |node: &Node| matches!(node.op, Op::LOAD | Op::STORE) && node.space() == space;
        if self.legalizer.graph.dag.frame.objects.is_empty()
            && self.legalizer.graph.dag.nodes.iter().any(accesses)
        {
            self.legalizer.stack_slot(1, 1);
        }
    }

    fn receive_input(&mut self, name: &str, ty: Type, bits: u32) {
        let register = self.register_named(name);
        if self.entry().inputs.iter().all(|input| input.0 != register) {
            let value = self.legalizer.get_register(ty, register);
            self.legalizer.graph.assume_extended(value.node, bits, Op::ZEXT);
            self.entry_mut().inputs.push((register, value));
        }
    }

    fn register_named(&mut self, name: &str) -> Register {
        self.target().register(name).unwrap_or_else(|| {
            self.legalizer.graph.fail(format!("{} has no register `{name}`", self.target().name()));
            Register(0)
        })
    }

    pub(super) fn planned(&mut self, source: &Source) -> Value {
        match *source {
            Source::Constant(ty, value) => self.legalizer.int(ty, value),
            Source::Register(_, ref name) | Source::Narrow(ref name, _) => {
                let register = self.register_named(name);
                self.input_register(register)
                    .unwrap_or_else(|| self.legalizer.graph.refuse(Type::I32, ""))
            }
            Source::Reserved(ty, name) => {
                let register = self.register_named(name);
                self.legalizer.get_register(ty, register)
            }
            Source::Field(ref whole, start, bits) => {
                let whole = self.planned(whole);
                let shifted = self.legalizer.op_constant(Op::SRL, whole, start as i64);
                self.legalizer.op_constant(Op::AND, shifted, (1 << bits) - 1)
            }
            Source::Packed(ref fields) => {
                fields.iter().fold(self.legalizer.int(Type::I32, 0), |whole, (field, start)| {
                    let field = self.planned(field);
                    let shifted = self.legalizer.op_constant(Op::SHL, field, *start as i64);
                    self.legalizer.op(Op::OR, &[whole, shifted])
                })
            }
            Source::Offset(ref base, offset) => {
                let base = self.planned(base);
                self.legalizer.offset(base, offset as u64)
            }
            Source::Quotient(ref operands) => {
                let [dividend, divisor] = operands.each_ref().map(|source| self.planned(source));
                let less = self.legalizer.op_constant(Op::ADD, dividend, -1);
                let quotient = self.legalizer.op(Op::UDIV, &[less, divisor]);
                self.legalizer.op_constant(Op::ADD, quotient, 1)
            }
            Source::Loaded(ref address, space) => {
                let address = self.planned(address);
                self.legalizer.load(
                    Type::I32,
                    address,
                    Access::aligned(4).in_space(space).invariant(),
                )
            }
        }
    }

    /// The value of an operation that is declared `#[kernel(planned)]`.
    pub(super) fn planned_value(&mut self, operation: &str, shown: &str) -> Value {
        let plan = self.legalizer.graph.dag.frame.plan.clone();
        match plan.iter().flat_map(|plan| &plan.values).find(|value| value.0 == operation) {
            Some((_, source)) => self.planned(source),
            None => self.legalizer.graph.refuse(
                Type::I32,
                format!("the function's convention or attributes rule out `{shown}`"),
            ),
        }
    }

    /// What a call passes besides its arguments.
    #[cold]
    pub(super) fn forwarded(&mut self, callee: &Signature) -> Vec<(Register, Value)> {
        let Some(plan) = self.legalizer.graph.dag.frame.plan.clone() else { return Vec::new() };
        if plan.forwarded.is_empty() {
            self.legalizer.graph.fail("a function in this calling convention cannot make calls");
        }
        let as_read = self.legalizer.graph.as_read;
        let is_needed = |input: &&Forwarded| {
            let has = |key: &String| {
                callee.environment.as_ref().is_some_and(|it| it.attribute(key).is_some())
            };
            let is_declined = !input.unless.is_empty() && input.unless.iter().all(has);
            // Only selected code reads a reserved register.
            !(is_declined || (as_read && matches!(input.source, Source::Reserved(..))))
        };
        let pass =
            |input: &Forwarded| (self.register_named(input.register), self.planned(&input.source));
        plan.forwarded.iter().filter(is_needed).map(pass).collect()
    }

    /// Where a call's stack arguments start. If the stack pointer counts for a whole wave, the
    /// target's operation `lane_address` gives the address for one work item.
    pub(super) fn outgoing_arguments(&mut self) -> Value {
        let target = self.target();
        let scaled = target.device().wave_size.and_then(|_| target.operation("lane_address"));
        match (scaled, target.tables.stack_pointer, target.pointer_type(target.stack_space())) {
            (Some(op), Some(register), Some(ty)) => {
                let pointer = self.legalizer.get_register(ty, register);
                self.legalizer.target_op(op, &[pointer]).first().copied().unwrap_or(pointer)
            }
            _ => self.legalizer.stack_pointer(),
        }
    }
}
