//! How an instruction uses a physical register.

/// What an instruction does with a physical register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Reads it, as an explicit operand.
    Use,
    /// Writes it, as an explicit result.
    Def,
    /// Reads it without naming it.
    ImplicitUse,
    /// Writes it without naming it.
    ImplicitDef,
    /// Writes it without naming it, and nothing reads that value.
    Clobber,
}

impl Role {
    /// Whether the instruction does not name the register.
    #[inline]
    pub fn is_implicit(self) -> bool {
        !matches!(self, Role::Use | Role::Def)
    }
}
