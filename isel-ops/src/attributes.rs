//! What a node carries besides its operands.

use serde::{Deserialize, Serialize};
use std::ops::{BitAnd, BitOr, BitOrAssign};

macro_rules! conditions {
    ($($(#[$doc:meta])* $name:ident $text:literal, not $inverse:ident, swapped $swapped:ident;)*) => {
        /// The condition of an integer or float comparison.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Cond { $($(#[$doc])* $name,)* }

        impl Cond {
            /// Every condition, in the order of their discriminants.
            pub const ALL: &[Cond] = &[$(Cond::$name),*];

            /// Its name in patterns and in LLVM IR.
            pub const fn name(self) -> &'static str {
                match self { $(Cond::$name => $text,)* }
            }

            /// The condition that holds exactly when this one does not.
            pub const fn inverse(self) -> Cond {
                match self { $(Cond::$name => Cond::$inverse,)* }
            }

            /// The condition that gives the same answer with the operands exchanged.
            pub const fn swapped(self) -> Cond {
                match self { $(Cond::$name => Cond::$swapped,)* }
            }
        }
    };
}

conditions! {
    /// Equal.
    Eq "eq", not Ne, swapped Eq;
    /// Not equal.
    Ne "ne", not Eq, swapped Ne;
    /// Signed less.
    Slt "slt", not Sge, swapped Sgt;
    /// Signed less or equal.
    Sle "sle", not Sgt, swapped Sge;
    /// Signed greater.
    Sgt "sgt", not Sle, swapped Slt;
    /// Signed greater or equal.
    Sge "sge", not Slt, swapped Sle;
    /// Unsigned less.
    Ult "ult", not Uge, swapped Ugt;
    /// Unsigned less or equal.
    Ule "ule", not Ugt, swapped Uge;
    /// Unsigned greater.
    Ugt "ugt", not Ule, swapped Ult;
    /// Unsigned greater or equal.
    Uge "uge", not Ult, swapped Ule;
    /// Floats: ordered and equal.
    FOeq "oeq", not FUne, swapped FOeq;
    /// Floats: ordered and not equal.
    FOne "one", not FUeq, swapped FOne;
    /// Floats: ordered and less.
    FOlt "olt", not FUge, swapped FOgt;
    /// Floats: ordered and less or equal.
    FOle "ole", not FUgt, swapped FOge;
    /// Floats: ordered and greater.
    FOgt "ogt", not FUle, swapped FOlt;
    /// Floats: ordered and greater or equal.
    FOge "oge", not FUlt, swapped FOle;
    /// Floats: neither is a NaN.
    FOrd "ord", not FUno, swapped FOrd;
    /// Floats: either is a NaN.
    FUno "uno", not FOrd, swapped FUno;
    /// Floats: unordered or equal.
    FUeq "ueq", not FOne, swapped FUeq;
    /// Floats: unordered or not equal.
    FUne "une", not FOeq, swapped FUne;
    /// Floats: unordered or less.
    FUlt "ult", not FOge, swapped FUgt;
    /// Floats: unordered or less or equal.
    FUle "ule", not FOgt, swapped FUge;
    /// Floats: unordered or greater.
    FUgt "ugt", not FOle, swapped FUlt;
    /// Floats: unordered or greater or equal.
    FUge "uge", not FOlt, swapped FUle;
}

impl Cond {
    /// Whether it compares floats.
    pub const fn is_float(self) -> bool {
        self as u8 >= Cond::FOeq as u8
    }

    /// Whether it orders integers as signed.
    pub const fn is_signed(self) -> bool {
        matches!(self, Cond::Slt | Cond::Sle | Cond::Sgt | Cond::Sge)
    }

    /// The unsigned form of a signed condition; any other condition itself.
    pub const fn unsigned(self) -> Cond {
        if self.is_signed() { Cond::ALL[self as usize + 4] } else { self }
    }

    /// The integer or float condition of this name.
    pub fn from_name(name: &str, float: bool) -> Option<Cond> {
        Cond::ALL.iter().copied().find(|cond| cond.is_float() == float && cond.name() == name)
    }

    /// Whether it holds for operands that compare as `order`; `None` is unordered.
    pub fn holds(self, order: Option<std::cmp::Ordering>) -> bool {
        use Cond::*;
        let Some(order) = order else { return self as u8 >= FUno as u8 };
        match self {
            Eq | FOeq | FUeq => order.is_eq(),
            Ne | FOne | FUne => order.is_ne(),
            Slt | Ult | FOlt | FUlt => order.is_lt(),
            Sle | Ule | FOle | FUle => order.is_le(),
            Sgt | Ugt | FOgt | FUgt => order.is_gt(),
            Sge | Uge | FOge | FUge => order.is_ge(),
            FOrd => true,
            FUno => false,
        }
    }
}

/// How a memory access is ordered against other threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Ordering {
    /// Not atomic.
    Plain,
    /// Atomic, and no more. LLVM calls it `monotonic`.
    Relaxed,
    /// Later accesses stay later.
    Acquire,
    /// Earlier accesses stay earlier.
    Release,
    /// Both acquire and release.
    AcqRel,
    /// Sequentially consistent.
    SeqCst,
}

impl Ordering {
    /// Every ordering, in the order of their discriminants.
    pub const ALL: &[Ordering] =
        &[Self::Plain, Self::Relaxed, Self::Acquire, Self::Release, Self::AcqRel, Self::SeqCst];

    /// Its name in patterns.
    pub const fn name(self) -> &'static str {
        ["plain", "relaxed", "acquire", "release", "acq_rel", "seq_cst"][self as usize]
    }

    /// The weakest ordering that is at least as strong as both.
    pub fn merge(self, other: Ordering) -> Ordering {
        match (self, other) {
            (Self::Acquire, Self::Release) | (Self::Release, Self::Acquire) => Self::AcqRel,
            _ => Self::ALL[(self as usize).max(other as usize)],
        }
    }
}

/// Promises about an operation, with the meanings that LLVM IR gives them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Flags(u16);

impl Flags {
    /// No promise.
    pub const NONE: Flags = Flags(0);
    /// No signed wrap.
    pub const NSW: Flags = Flags(1);
    /// No unsigned wrap.
    pub const NUW: Flags = Flags(1 << 1);
    /// A division or right shift drops only zeros.
    pub const EXACT: Flags = Flags(1 << 2);
    /// The operands of an `or` have no set bit in common.
    pub const DISJOINT: Flags = Flags(1 << 3);
    /// No operand or result is a NaN.
    pub const NNAN: Flags = Flags(1 << 4);
    /// No operand or result is infinite.
    pub const NINF: Flags = Flags(1 << 5);
    /// The sign of a zero does not matter.
    pub const NSZ: Flags = Flags(1 << 6);
    /// A division may use the reciprocal.
    pub const ARCP: Flags = Flags(1 << 7);
    /// May be fused with a neighbour, without rounding in between.
    pub const CONTRACT: Flags = Flags(1 << 8);
    /// An approximation will do.
    pub const AFN: Flags = Flags(1 << 9);
    /// May be reassociated.
    pub const REASSOC: Flags = Flags(1 << 10);

    /// Nothing reads the old value that an atomic update gives.
    pub const UNUSED: Flags = Flags(1 << 14);

    /// The low word of a wide sum, difference or product, whose carry or high word is needed too.
    pub const PAIRED: Flags = Flags(1 << 15);

    // These are facts that the builder sets, not promises that a user makes.
    #[doc(hidden)]
    pub const VOLATILE: Flags = Flags(1 << 11);
    #[doc(hidden)]
    pub const INVARIANT: Flags = Flags(1 << 12);
    #[doc(hidden)]
    pub const DIVERGENT: Flags = Flags(1 << 13);

    /// The promises, by their names in patterns and in LLVM IR.
    pub const NAMED: &[(&str, Flags)] = &[
        ("nsw", Self::NSW),
        ("nuw", Self::NUW),
        ("exact", Self::EXACT),
        ("disjoint", Self::DISJOINT),
        ("nnan", Self::NNAN),
        ("ninf", Self::NINF),
        ("nsz", Self::NSZ),
        ("arcp", Self::ARCP),
        ("contract", Self::CONTRACT),
        ("afn", Self::AFN),
        ("reassoc", Self::REASSOC),
        ("unused", Self::UNUSED),
        ("volatile", Self::VOLATILE),
        ("paired", Self::PAIRED),
    ];

    /// Whether every flag of `other` is set.
    #[inline]
    pub const fn contains(self, other: Flags) -> bool {
        self.0 & other.0 == other.0
    }

    #[doc(hidden)]
    pub const fn to_raw(self) -> u16 {
        self.0
    }

    #[doc(hidden)]
    pub const fn from_raw(raw: u16) -> Flags {
        Flags(raw)
    }
}

impl BitOr for Flags {
    type Output = Flags;
    #[inline]
    fn bitor(self, other: Flags) -> Flags {
        Flags(self.0 | other.0)
    }
}

impl BitOrAssign for Flags {
    #[inline]
    fn bitor_assign(&mut self, other: Flags) {
        self.0 |= other.0;
    }
}

impl BitAnd for Flags {
    type Output = Flags;
    #[inline]
    fn bitand(self, other: Flags) -> Flags {
        Flags(self.0 & other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::cmp::Ordering::{Equal, Greater, Less};

    #[test]
    fn inverse_and_swapped_agree_with_the_truth_table() {
        for &cond in Cond::ALL {
            let orders = [Some(Less), Some(Equal), Some(Greater), None];
            for order in orders.into_iter().filter(|order| order.is_some() || cond.is_float()) {
                assert_eq!(cond.inverse().holds(order), !cond.holds(order), "{cond:?}");
                assert_eq!(cond.swapped().holds(order.map(|o| o.reverse())), cond.holds(order));
                assert_eq!(cond.unsigned().holds(order), cond.holds(order));
            }
            assert_eq!(cond.inverse().is_signed(), cond.is_signed());
            assert_eq!(cond.swapped().is_signed(), cond.is_signed());
        }
    }
}
