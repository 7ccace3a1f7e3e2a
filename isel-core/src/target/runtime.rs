//! What a target's run-time library and its linker need besides instructions.

use super::{Convention, Register, Target};
use crate::settings::define;
use isel_ops::convention::Duty;
use isel_ops::{Features, Op, Type, library};

isel_ops::runtime_settings!(define);

/// A library function that has another name or convention than usual.
pub struct LibraryFunction {
    pub usual: &'static str,
    pub name: &'static str,
    pub convention: Convention,
}

impl Runtime {
    pub fn with_duty(&self, duty: Duty) -> impl Iterator<Item = u16> {
        self.duties.iter().filter_map(move |&(given, index)| (given == duty).then_some(index))
    }

    pub fn operation(&self, duty: Duty) -> Option<Op> {
        self.with_duty(duty).next().map(|index| Op::from_index(Op::GENERIC + index as usize))
    }

    pub(crate) fn function(&self, usual: &str) -> Option<&'static LibraryFunction> {
        self.library.iter().find(|function| function.usual == usual)
    }
}

impl Target {
    /// The type that libm's functions take whose names end in `l`, or that of its parts.
    pub fn long_double(&self) -> Type {
        let has_extended = self.tables.homes.iter().any(|home| home.ty == Type::F80);
        match () {
            _ if has_extended => Type::F80,
            _ if self.has_double_double() => Type::F64,
            _ => Type::F128,
        }
    }

    /// Whether `long double` is a pair of doubles. Its library then has names for GCC's mode `if`.
    #[doc(hidden)]
    pub fn has_double_double(&self) -> bool {
        self.tables.runtime.function("__addif3").is_some()
    }

    /// What libm appends to the name of a function for this type, if it has any.
    pub fn math_suffix(&self, ty: Type) -> Option<&'static str> {
        library::math_suffix(ty, self.long_double())
    }

    /// Whether a node of this operation has a [`Transfer`](crate::graph::Transfer).
    #[inline]
    pub(crate) fn is_transfer(&self, op: Op) -> bool {
        let own = |duty| self.tables.runtime.operation(duty) == Some(op);
        matches!(op, Op::CALL | Op::TAIL_CALL | Op::RET)
            || (op.index() >= Op::GENERIC
                && (own(Duty::CallForResult) || own(Duty::ReturnWithResult)))
    }
}
