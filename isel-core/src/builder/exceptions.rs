//! Exceptions, in the model of the Itanium ABI.

use super::Builder;
use crate::cfg::Block;
use crate::graph::Value;
use crate::machine::Clause;
use crate::symbol::Global;
use crate::target::Signature;

impl Builder<'_> {
    /// Names the routine that tells the unwinder which of this function's landing pads to enter,
    /// such as `__gxx_personality_v0`. A function with a landing pad needs one.
    pub fn set_personality(&mut self, routine: Global) {
        self.calls.exceptions().personality = Some(routine.id);
    }

    /// Like [`Builder::call`], but an exception that `pad` takes leads there. Feed the phis of
    /// `pad` before the call. If it returns, the current block goes on.
    pub fn invoke(
        &mut self,
        signature: &Signature,
        callee: Value,
        arguments: &[Value],
        pad: Block,
    ) -> Vec<Value> {
        self.calls.invoke(signature, callee, arguments, pad)
    }

    /// Makes the current block, which must still be empty, one that only [`Builder::invoke`] leads
    /// to. Gives the exception's address, and an `i32` selector for the first clause that fits.
    pub fn landing_pad(&mut self, clauses: &[Clause]) -> (Value, Value) {
        self.calls.landing_pad(clauses)
    }

    /// The selector that [`Clause::Catch`] of this type gives in this function.
    pub fn selector_of(&mut self, ty: Option<Global>) -> Value {
        self.calls.selector_of(ty)
    }

    /// Ends the block by unwinding on, with the exception that a landing pad has got.
    pub fn resume(&mut self, exception: Value) {
        self.calls.resume(exception)
    }
}
