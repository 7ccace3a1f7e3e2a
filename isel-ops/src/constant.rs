//! Constants as guards and transforms see them.

use std::fmt;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Shl, Shr, Sub};

/// A constant of 1 to 64 bits that knows its width. A float constant is its bits.
///
/// Arithmetic wraps at that width. There is no `<`, since a constant has no sign of its own:
/// compare [`Const::signed`] or [`Const::unsigned`].
///
/// ```
/// # use isel_ops::Const;
/// let mask = Const::new(0xff0, 32);
/// assert!(mask.is_run() && !mask.is_low_mask());
/// assert_eq!((!mask).signed(), -0xff1);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Const {
    bits: u64,
    width: u32,
}

impl Const {
    /// The low `width` bits of `value`. The width is clamped to 1..=64.
    #[inline]
    pub const fn new(value: i64, width: u32) -> Const {
        let width = if width > 64 {
            64
        } else if width == 0 {
            1
        } else {
            width
        };
        Const { bits: value as u64 & u64::MAX >> (64 - width), width }
    }

    /// As [`Const::new`], for bits that fit a width that is not zero.
    #[doc(hidden)]
    #[inline(always)]
    pub const fn fitting(bits: u64, width: u32) -> Const {
        debug_assert!(width >= 64 || (width > 0 && bits >> width == 0));
        Const { bits, width: if width > 64 { 64 } else { width } }
    }

    #[inline]
    const fn with(self, bits: u64) -> Const {
        Const { bits: bits & u64::MAX >> (64 - self.width), width: self.width }
    }

    /// The number of bits.
    #[inline]
    pub const fn width(self) -> u32 {
        self.width
    }

    /// The value, extended with zeros.
    #[inline]
    pub const fn unsigned(self) -> u64 {
        self.bits
    }

    /// The value, extended with its sign.
    #[inline]
    pub const fn signed(self) -> i64 {
        (self.bits << (64 - self.width)) as i64 >> (64 - self.width)
    }

    /// Whether it is below 2 to the power of `bits`, read as unsigned.
    #[inline]
    pub const fn fits_unsigned(self, bits: u32) -> bool {
        bits >= 64 || self.bits >> bits == 0
    }

    /// Whether a signed field of `bits` bits holds it.
    #[inline]
    pub const fn fits_signed(self, bits: u32) -> bool {
        bits > 0 && Const::new(self.signed(), bits).signed() == self.signed()
    }

    /// Whether exactly one bit is set.
    #[inline]
    pub const fn is_power_of_two(self) -> bool {
        self.bits.is_power_of_two()
    }

    /// Whether it is one or more ones in the lowest bits, and nothing else.
    #[inline]
    pub const fn is_low_mask(self) -> bool {
        self.bits != 0 && self.bits & self.bits.wrapping_add(1) == 0
    }

    /// Whether its ones are one unbroken run.
    #[inline]
    pub const fn is_run(self) -> bool {
        self.bits != 0 && self.with(self.bits >> self.bits.trailing_zeros()).is_low_mask()
    }

    /// The number of ones.
    #[inline]
    pub const fn count_ones(self) -> u32 {
        self.bits.count_ones()
    }

    /// The number of zeros below the lowest one; the width for zero.
    #[inline]
    pub const fn trailing_zeros(self) -> u32 {
        if self.bits == 0 { self.width } else { self.bits.trailing_zeros() }
    }

    /// The number of zeros above the highest one, within the width.
    #[inline]
    pub const fn leading_zeros(self) -> u32 {
        self.bits.leading_zeros() - (64 - self.width)
    }

    /// Shifts right, filling with the sign. `>>` fills with zeros.
    #[inline]
    pub const fn shift_right_signed(self, amount: u32) -> Const {
        Const::new(self.signed() >> if amount > 63 { 63 } else { amount }, self.width)
    }
}

macro_rules! arithmetic {
    ($($trait:ident $method:ident $how:expr;)*) => {$(
        impl $trait for Const {
            type Output = Const;
            #[inline]
            fn $method(self, other: Const) -> Const {
                self.with($how(self.bits, other.bits))
            }
        }
        impl $trait<i64> for Const {
            type Output = Const;
            #[inline]
            fn $method(self, other: i64) -> Const {
                self.with($how(self.bits, other as u64))
            }
        }
    )*};
}

arithmetic! {
    Add add u64::wrapping_add;
    Sub sub u64::wrapping_sub;
    Mul mul u64::wrapping_mul;
    BitAnd bitand u64::bitand;
    BitOr bitor u64::bitor;
    BitXor bitxor u64::bitxor;
    Shl shl |bits: u64, amount: u64| bits.unbounded_shl(amount.min(64) as u32);
    Shr shr |bits: u64, amount: u64| bits.unbounded_shr(amount.min(64) as u32);
}

impl Neg for Const {
    type Output = Const;
    #[inline]
    fn neg(self) -> Const {
        self.with(self.bits.wrapping_neg())
    }
}

impl Not for Const {
    type Output = Const;
    #[inline]
    fn not(self) -> Const {
        self.with(!self.bits)
    }
}

/// A constant equals a number that is its signed or its unsigned value.
impl PartialEq<i64> for Const {
    #[inline]
    fn eq(&self, other: &i64) -> bool {
        self.signed() == *other || self.bits == *other as u64
    }
}

impl fmt::Debug for Const {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: i{}", self.signed(), self.width)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arithmetic_wraps_at_the_width() {
        let max = Const::new(127, 8);
        assert_eq!((max + 1).signed(), -128);
        assert_eq!((-(max + 1)).unsigned(), 128);
        assert_eq!((max << 64).unsigned(), 0);
        assert!(!max == -128 && !max == 128 && max != 383);
    }

    #[test]
    fn shapes_and_ranges() {
        assert!(Const::new(-1, 64).is_low_mask() && Const::new(-1, 32).is_run());
        assert!(!Const::new(0, 32).is_run() && !Const::new(5, 32).is_run());
        assert!(Const::new(-256, 32).fits_signed(9) && !Const::new(256, 32).fits_signed(9));
        assert!(!Const::new(-1, 32).fits_unsigned(12) && Const::new(-1, 32).fits_unsigned(32));
        assert_eq!(Const::new(0, 16).trailing_zeros(), 16);
        assert_eq!(Const::new(1, 16).leading_zeros(), 15);
    }
}
