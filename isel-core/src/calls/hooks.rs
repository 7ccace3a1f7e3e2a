//! What a target's conventions and its device leave to Rust.

use super::{Assigner, CallLowering};
use crate::graph::Value;
use crate::settings::define;
use crate::target::{Register, Signature};
use isel_ops::Op;

#[derive(Clone, Copy)]
pub struct CallHooks {
    /// One for each convention.
    pub conventions: &'static [ConventionHooks],
    pub device: DeviceHooks,
}

isel_ops::convention_hooks!(define);
isel_ops::device_hooks!(define);

pub type NewLowering = fn() -> Box<dyn Lowering>;

/// One function's parameters, calls and returns, on a device that lowers them itself. `None` leaves
/// the work to the declared convention.
pub trait Lowering: Send + Sync {
    /// The function's parameters.
    fn receive(&mut self, calls: &mut CallLowering, signature: &Signature) -> Option<Vec<Value>>;

    /// The results of a call.
    fn call(
        &mut self,
        _: &mut CallLowering,
        _: &Signature,
        _callee: Value,
        _arguments: &[Value],
    ) -> Option<Vec<Value>> {
        None
    }

    /// Puts the function's results in place. The core then returns without any.
    fn put_results(&mut self, _: &mut CallLowering, _results: &[Value]) -> Option<()> {
        None
    }

    /// What a call by the declared convention passes besides its arguments.
    fn forwarded(&mut self, _: &mut CallLowering, _callee: &Signature) -> Vec<(Register, Value)> {
        Vec::new()
    }

    /// The value of an operation that is declared `#[kernel(planned)]`, if the function has it.
    fn planned(&mut self, _: &mut CallLowering, _: Op) -> Option<Value> {
        None
    }

    /// Runs when the function is complete.
    fn finish(&mut self, _: &mut CallLowering) {}
}

impl CallLowering<'_> {
    /// Asks the device's own lowering, if it has one.
    #[inline]
    pub(super) fn lowered<T>(
        &mut self,
        ask: impl FnOnce(&mut dyn Lowering, &mut Self) -> Option<T>,
    ) -> Option<T> {
        let mut lowering = self.entry_mut().lowering.take()?;
        let answer = ask(&mut *lowering, self);
        self.entry_mut().lowering = Some(lowering);
        answer
    }

    /// What a call passes besides its arguments.
    #[inline]
    pub(super) fn forwarded(&mut self, callee: &Signature) -> Vec<(Register, Value)> {
        self.lowered(|lowering, calls| Some(lowering.forwarded(calls, callee))).unwrap_or_default()
    }

    pub(crate) fn finish(&mut self) {
        self.lowered(|lowering, calls| {
            lowering.finish(calls);
            Some(())
        });
    }
}
