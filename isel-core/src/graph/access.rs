//! How an operation accesses memory.

use super::{Extra, Node};
use isel_ops::{Flags, Ordering, Type};

/// How an operation accesses memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub(crate) align: u64,
    pub(crate) space: u16,
    pub(crate) ordering: Ordering,
    pub(crate) flags: Flags,
}

impl Access {
    /// A plain access in address space 0, at an address that is a multiple of `bytes`.
    #[inline]
    pub fn aligned(bytes: u64) -> Access {
        Access {
            align: 1 << bytes.max(1).trailing_zeros(),
            space: 0,
            ordering: Ordering::Plain,
            flags: Flags::NONE,
        }
    }

    /// The access is never merged, repeated or dropped.
    pub fn volatile(self) -> Access {
        Access { flags: self.flags | Flags::VOLATILE, ..self }
    }

    /// The memory can always be read, and never changes.
    pub fn invariant(self) -> Access {
        Access { flags: self.flags | Flags::INVARIANT, ..self }
    }

    /// Nothing reads the old value that the atomic update gives, so the builder gives an undefined one.
    pub fn unused(self) -> Access {
        Access { flags: self.flags | Flags::UNUSED, ..self }
    }

    /// The access is atomic, unless the ordering is [`Ordering::Plain`].
    pub fn ordered(self, ordering: Ordering) -> Access {
        Access { ordering, ..self }
    }

    /// The access is in another address space.
    pub fn in_space(self, space: u16) -> Access {
        Access { space, ..self }
    }

    pub(crate) fn of(node: &Node) -> Access {
        let flags = node.flags & (Flags::VOLATILE | Flags::INVARIANT);
        Access { align: node.align(), space: node.space(), ordering: node.ordering(), flags }
    }

    /// The same access, `offset` bytes further on.
    pub fn at(self, offset: u64) -> Access {
        Access { align: 1 << (self.align | offset).trailing_zeros(), ..self }
    }

    #[inline]
    pub(crate) fn extra(self, memory: Type) -> Extra {
        let payload = Node::access_payload(memory, self.space, self.align);
        Extra { flags: self.flags, code: self.ordering as u8, payload }
    }
}
