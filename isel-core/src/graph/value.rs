//! Values, and the attributes of the nodes that make them.

use super::NodeId;
use isel_ops::{Cond, Flags, Type};
use smallvec::SmallVec;

/// A value in the function being built. It means nothing to another [`Builder`](crate::Builder).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    /// For a type without a class, this node has another type.
    pub(crate) node: NodeId,
    pub(crate) ty: Type,
}

impl Value {
    /// Its type.
    #[inline]
    pub fn ty(self) -> Type {
        self.ty
    }

    /// The same node, read as another type.
    #[inline]
    pub(crate) fn retype(self, ty: Type) -> Value {
        Value { ty, ..self }
    }
}

/// The attributes of a node.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extra {
    pub flags: Flags,
    pub code: u8,
    pub payload: u64,
}

impl Extra {
    pub fn cond(cond: Cond) -> Extra {
        Extra { code: cond as u8, ..Extra::default() }
    }

    pub fn payload(payload: u64) -> Extra {
        Extra { payload, ..Extra::default() }
    }
}

pub type Results = SmallVec<[Value; 2]>;

/// The flags of a new node, its condition or ordering (-1 for the root's), and its narrow type.
pub type NewAttributes = (u16, i64, Option<Type>);
