//! Sets of lanes within a register.

use crate::target::{Class, Subreg, Target};
use std::ops::{BitAnd, BitOr, Range};

/// A set of lanes of a register, derived from bit ranges. A lane is a byte, and a mask has 256 of
/// them: enough for two registers of 1024 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LaneMask([u128; 2]);

impl LaneMask {
    /// No lane.
    pub const NONE: LaneMask = LaneMask([0; 2]);

    pub(crate) fn of_bits(bits: Range<u32>) -> LaneMask {
        let below =
            |lane: u32| [lane, lane.saturating_sub(128)].map(|own| !u128::MAX.unbounded_shl(own));
        LaneMask(below(bits.end.div_ceil(8))).without(LaneMask(below(bits.start / 8)))
    }

    fn combine(self, other: LaneMask, how: impl Fn(u128, u128) -> u128) -> LaneMask {
        LaneMask([how(self.0[0], other.0[0]), how(self.0[1], other.0[1])])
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
        self.combine(other, |own, other| own & !other)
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
        let [low, high] = self.0;
        let start = if low == 0 { 128 + high.trailing_zeros() } else { low.trailing_zeros() };
        let end = if high == 0 { 128 - low.leading_zeros() } else { 256 - high.leading_zeros() };
        8 * start.min(end)..8 * end
    }

    /// Moves each lane up, or down if `lanes` is negative.
    pub(crate) fn shifted(self, lanes: i32) -> LaneMask {
        let moved = |half: u128, by: i32| match by {
            0.. => half.unbounded_shl(by as u32),
            _ => half.unbounded_shr(by.unsigned_abs()),
        };
        let [low, high] = self.0;
        LaneMask([0, 128].map(|start| moved(low, lanes - start) | moved(high, lanes + 128 - start)))
    }
}

impl BitOr for LaneMask {
    type Output = LaneMask;
    fn bitor(self, other: LaneMask) -> LaneMask {
        self.combine(other, u128::bitor)
    }
}

impl BitAnd for LaneMask {
    type Output = LaneMask;
    fn bitand(self, other: LaneMask) -> LaneMask {
        self.combine(other, u128::bitand)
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

    #[test]
    fn lanes_move_between_the_halves_of_the_widest_register() {
        let (low, high) = (LaneMask::of_bits(0..1024), LaneMask::of_bits(1024..2048));
        assert_eq!((low.shifted(128), high.shifted(-128)), (high, low));
        assert_eq!(LaneMask::of_bits(1000..1024).shifted(2).span(), 1016..1040);
    }
}
