//! Parameters, calls and returns.

use super::Builder;
use crate::graph::Value;
use crate::target::Signature;
use isel_ops::Type;

impl Builder<'_> {
    /// Calls the function at `callee`, and gives its results.
    pub fn call(
        &mut self,
        signature: &Signature,
        callee: Value,
        arguments: &[Value],
    ) -> Vec<Value> {
        self.calls.call(signature, callee, arguments)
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
        self.calls.tail_call(signature, callee, arguments, required)
    }

    /// The function's parameters, in the order of its signature.
    pub fn parameters(&self) -> &[Value] {
        self.calls.parameters()
    }

    /// Ends the block by returning `values`.
    pub fn ret(&mut self, values: &[Value]) {
        self.calls.ret(values)
    }

    /// Whether a feature holds in this function.
    #[doc(hidden)]
    pub fn has_feature(&self, name: &str) -> bool {
        self.calls.has_feature(name)
    }

    #[doc(hidden)]
    pub fn frame_address(&mut self, depth: u32) -> Value {
        self.calls.frame_address(depth)
    }

    #[doc(hidden)]
    pub fn return_slot(&mut self) -> Value {
        self.calls.return_slot(0)
    }

    /// The signature must say that the function reads it.
    #[doc(hidden)]
    pub fn return_address(&mut self, depth: u32) -> Value {
        self.calls.return_address(depth)
    }

    #[doc(hidden)]
    pub fn dynamic_area_offset(&mut self) -> Value {
        self.calls.dynamic_area_offset()
    }

    /// Initializes the `va_list` at `list`, in a variadic function.
    pub fn va_start(&mut self, list: Value) {
        self.calls.va_start(list)
    }

    /// Copies the `va_list` at `from` to `to`.
    pub fn va_copy(&mut self, to: Value, from: Value) {
        self.calls.va_copy(to, from)
    }

    /// Takes the next unnamed argument from the `va_list` at `list`, which must be one address.
    pub fn va_arg(&mut self, ty: Type, list: Value) -> Value {
        self.calls.va_arg(ty, list)
    }
}
