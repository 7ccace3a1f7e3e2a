//! Variables, for front ends that would rather not make phis.

use super::Builder;
use crate::graph::Value;
use crate::graph::variables::Variable;
use isel_ops::Type;

impl Builder<'_> {
    /// A new variable. It has no value yet, and no address.
    pub fn variable(&mut self, ty: Type) -> Variable {
        self.calls.legalizer.variable(ty)
    }

    /// Gives `variable` this value from here on.
    pub fn assign(&mut self, variable: Variable, value: Value) {
        self.calls.legalizer.assign(variable, value)
    }

    /// The value that `variable` has here. Every path from the entry must assign it first, if only
    /// an [undefined](Self::undefined) value. Those paths need not be built yet.
    pub fn read(&mut self, variable: Variable) -> Value {
        self.calls.legalizer.read(variable)
    }
}
