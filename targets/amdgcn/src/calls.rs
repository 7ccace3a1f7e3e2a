//! What a function receives and passes on besides its arguments.

use crate::AMDGCN;
use crate::launch::{self, Forwarded, Plan};
use crate::names::feature;
use crate::source::{self, Source};
use isel_core::__private::launch::Launch;
use isel_core::__private::{CallLowering, Lowering};
use isel_core::{Op, Register, Signature, Value};
use std::mem::take;

pub fn lowering() -> Box<dyn Lowering> {
    Box::<Plan>::default()
}

impl Lowering for Plan {
    fn receive(&mut self, calls: &mut CallLowering, signature: &Signature) -> Option<Vec<Value>> {
        let (convention, passed) =
            (calls.convention_name(signature.convention), calls.passed_in_registers(signature));
        match launch::plan(convention, &passed) {
            Ok(_) if signature.variadic.is_some() => {
                calls.unsupported(AMDGCN.unprepared("a function cannot be variadic"))
            }
            Ok(plan) => *self = plan,
            Err(problem) => calls.unsupported(problem),
        }
        calls.enable(self.features);
        let is_hsa = self.features.contains(feature::TRAP_HANDLER);
        if (is_hsa || calls.has_feature("asks_unaligned")) && !calls.has_feature("asks_aligned") {
            calls.enable(feature::UNALIGNED_ACCESS);
        }
        calls.set_launch(Launch { seeds: take(&mut self.seeds), mir: take(&mut self.properties) });
        let (named, forwarded) = (self.values.iter(), self.forwarded.iter());
        let sources = named.map(|pair| &pair.1).chain(forwarded.map(|input| &input.source));
        source::receive(calls, sources.chain(&self.arguments).collect());
        if let Some(Source::Register(register, ..)) = self.arguments {
            calls.set_buffer_register(register);
        }
        None
    }

    fn forwarded(
        &mut self,
        calls: &mut CallLowering,
        callee: &Signature,
    ) -> Vec<(Register, Value)> {
        if self.forwarded.is_empty() {
            calls.unsupported("a function in this calling convention cannot make calls".to_owned());
        }
        if callee.parameters.iter().any(|parameter| parameter.is_in_register()) {
            calls.unsupported("a call cannot pass an `inreg` argument".to_owned());
        }
        let as_read = calls.is_as_read();
        let is_needed = |input: &&Forwarded| {
            let has = |key: &String| {
                callee.environment.as_ref().is_some_and(|it| it.attribute(key).is_some())
            };
            let is_declined = !input.unless.is_empty() && input.unless.iter().all(has);
            // Only selected code reads a reserved register.
            !(is_declined || (as_read && matches!(input.source, Source::Reserved(..))))
        };
        self.forwarded
            .iter()
            .filter(is_needed)
            .map(|input| (input.register, input.source.value(calls)))
            .collect()
    }

    fn planned(&mut self, calls: &mut CallLowering, op: Op) -> Option<Value> {
        self.source(op).map(|source| source.value(calls))
    }

    /// `llc` sets up the way to a kernel's stack only if it has an object there.
    fn finish(&mut self, calls: &mut CallLowering) {
        if calls.accesses_empty_frame() {
            calls.builder().stack_slot(1, 1);
        }
    }
}
