//! Calling conventions: where parameters, arguments and results lie, and the nodes that move them.

mod argument_words;
mod as_read;
mod assign;
mod call;
mod declared;
mod device;
mod entry;
mod exceptions;
mod form;
mod frames;
mod hooks;
mod kernel;
mod places;
mod results;
mod tail;
mod variadic;

pub use assign::{Assigner, PassedValue, ValueKind};
pub(crate) use entry::Entry;
pub use form::Form;
pub use hooks::{CallHooks, ConventionHooks, DeviceHooks, Lowering};

use crate::graph::{Dag, Value};
use crate::legalize::Legalizer;
use crate::rules::RuleTables;
use crate::target::{Signature, Subtarget, Target};
use isel_ops::device::KernelRole;
use isel_ops::{Op, Type};
use ref_cast::{RefCastCustom, ref_cast_custom};

/// The legalizer, with the state of the function's own signature in it.
#[derive(RefCastCustom)]
#[repr(transparent)]
pub struct CallLowering<'dag> {
    pub(crate) legalizer: Legalizer<'dag, Entry>,
}

impl<'dag> Legalizer<'dag, Entry> {
    /// The lowering that a legalizer is part of.
    #[ref_cast_custom]
    pub(crate) fn as_calls(legalizer: &mut Self) -> &mut CallLowering<'dag>;
}

impl<'dag> CallLowering<'dag> {
    #[inline]
    pub(crate) fn new(
        dag: &'dag mut Dag,
        subtarget: Subtarget,
        rules: &'static RuleTables,
        hooks: &'static CallHooks,
        signature: &Signature,
    ) -> Self {
        CallLowering {
            legalizer: Legalizer::new(dag, subtarget, rules, Entry::new(signature, hooks)),
        }
    }

    #[inline]
    fn target(&self) -> &'static Target {
        self.legalizer.target()
    }

    #[inline]
    fn entry(&self) -> &Entry {
        &self.legalizer.above
    }

    #[inline]
    fn entry_mut(&mut self) -> &mut Entry {
        &mut self.legalizer.above
    }

    /// The value of an operation that reads an input of a kernel's launch, if it is one.
    pub(crate) fn launch_input(&mut self, op: Op) -> Option<Value> {
        let operation = self.target().own_info(op)?;
        let (signature, role) = (&operation.signature, operation.kernel?);
        let name = operation.intrinsic.unwrap_or(signature.name);
        if role != KernelRole::Planned {
            return (!signature.results.is_empty()).then(|| self.kernel_value(role, name));
        }
        self.lowered(|lowering, calls| lowering.planned(calls, op)).or_else(|| {
            let problem = format!("the function's convention or attributes rule out `{name}`");
            Some(self.legalizer.graph.refuse(Type::I32, problem))
        })
    }
}
