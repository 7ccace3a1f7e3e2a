//! Sets of lanes within a register.

use crate::{Class, Subreg, Target};
use std::ops::{BitAnd, BitOr, Range};

/// A set of lanes of a register, derived from bit ranges. A lane is a byte, and a mask has 128 of
/// them: enough for 32 registers of 32 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LaneMask(u128);

impl LaneMask {
    /// No lane.
    pub const NONE: LaneMask = LaneMask(0);

    pub(crate) fn of_bits(bits: Range<u32>) -> LaneMask {
        let below = |lane: u32| !u128::MAX.unbounded_shl(lane);
        LaneMask(below(bits.end.div_ceil(8)) & !below(bits.start / 8))
    }

    /// All lanes of a class's registers.
    pub fn of_class(target: &Target, class: Class) -> LaneMask {
        LaneMask::of_bits(0..target.class_bits(class))
    }

    /// The lanes that a subregister index covers.
    pub fn of_subreg(target: &Target, subreg: Subreg) -> LaneMask {
        LaneMask::of_bits(target.subreg_bits(subreg))
    }

    /// The lanes of this mask that `other` lacks.
    pub fn without(self, other: LaneMask) -> LaneMask {
        LaneMask(self.0 & !other.0)
    }

    /// Takes these for lanes of the part `subreg`, and gives them as lanes of the whole register.
    pub fn to_whole(self, target: &Target, subreg: Subreg) -> LaneMask {
        let start = target.subreg_bits(subreg).start;
        self.shifted(start as i32 / 8) & LaneMask::of_subreg(target, subreg)
    }

    /// Those of these lanes that lie in the part `subreg`, as lanes of that part.
    pub fn to_part(self, target: &Target, subreg: Subreg) -> LaneMask {
        let start = target.subreg_bits(subreg).start;
        (self & LaneMask::of_subreg(target, subreg)).shifted(-(start as i32 / 8))
    }

    /// The bits from its lowest lane to its highest.
    pub(crate) fn span(self) -> Range<u32> {
        let end = u128::BITS - self.0.leading_zeros();
        8 * self.0.trailing_zeros().min(end)..8 * end
    }

    /// Moves each lane up, or down if `lanes` is negative.
    pub(crate) fn shifted(self, lanes: i32) -> LaneMask {
        let by = lanes.unsigned_abs();
        LaneMask(if lanes < 0 { self.0 >> by } else { self.0 << by })
    }
}

impl BitOr for LaneMask {
    type Output = LaneMask;
    fn bitor(self, other: LaneMask) -> LaneMask {
        LaneMask(self.0 | other.0)
    }
}

impl BitAnd for LaneMask {
    type Output = LaneMask;
    fn bitand(self, other: LaneMask) -> LaneMask {
        LaneMask(self.0 & other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thirty_two_registers_have_distinct_lanes() {
        let register = |index: u32| LaneMask::of_bits(32 * index..32 * index + 32);
        let mut all = LaneMask::NONE;
        for index in 0..32 {
            assert_eq!(all & register(index), LaneMask::NONE);
            assert_ne!(register(index), LaneMask::NONE);
            all = all | register(index);
        }
        assert_eq!(all, LaneMask::of_bits(0..1024));
        assert_eq!(LaneMask::of_bits(0..64).without(register(0)), register(1));
    }
}
