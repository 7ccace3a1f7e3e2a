//! Calling conventions: where parameters, arguments and results lie, and the nodes that move them.

mod argument_words;
mod as_read;
mod assign;
mod call;
mod entry;
mod kernel;
mod launch;
mod passing;
mod records;
mod variadic;
mod words;

pub(crate) use entry::Entry;

use crate::graph::{Dag, Value};
use crate::legalize::Legalizer;
use crate::rules::RuleTables;
use crate::target::tables::OperationInfo;
use crate::target::{Signature, Subtarget, Target};
use isel_ops::device::KernelRole;
use ref_cast::RefCast;

/// The legalizer, with the state of the function's own signature in it.
#[derive(RefCast)]
#[repr(transparent)]
pub(crate) struct CallLowering<'dag> {
    pub legalizer: Legalizer<'dag, Entry>,
}

impl<'dag> CallLowering<'dag> {
    #[inline]
    pub fn new(
        dag: &'dag mut Dag,
        subtarget: Subtarget,
        rules: &'static RuleTables,
        signature: &Signature,
    ) -> Self {
        CallLowering { legalizer: Legalizer::new(dag, subtarget, rules, Entry::new(signature)) }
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
    pub fn launch_input(&mut self, operation: &'static OperationInfo) -> Option<Value> {
        let (signature, role) = (&operation.signature, operation.kernel?);
        let name = operation.intrinsic.unwrap_or(signature.name);
        match role {
            KernelRole::Planned => Some(self.planned_value(signature.name, name)),
            _ => (!signature.results.is_empty()).then(|| self.kernel_value(role, name)),
        }
    }
}
