//! Division by a constant, as multiplication and shifts.
//!
//! The method is Granlund and Montgomery's: with `m = ceil(2^p / d)`, `n * m >> p` is `n / d` for
//! every `n` up to `limit`, provided that `(m * d - 2^p) * limit < 2^p`.

use crate::graph::Value;
use crate::legalize::{Above, Legalizer};
use isel_ops::{Cond, Const, Flags, Op};

/// The least `shift` for which `multiplier * n >> (width + shift)` is `n / divisor` for all `n` up
/// to `limit`. The multiplier may need one bit more than the width.
fn magic(divisor: u64, limit: u64, width: u32) -> (u128, u32) {
    let (divisor, most) = (divisor as u128, (divisor - 1).ilog2() + 1);
    let candidate = |shift: u32| {
        let below_power = u128::MAX >> (128 - width - shift);
        let excess = divisor - 1 - below_power % divisor;
        (below_power / divisor + 1, excess * limit as u128 <= below_power)
    };
    let shift = (0..most).find(|&shift| candidate(shift).1).unwrap_or(most);
    (candidate(shift).0, shift)
}

/// The inverse of an odd number modulo 2^64. Each round doubles the number of right bits.
fn inverse(odd: u64) -> u64 {
    (0..5).fold(odd, |guess, _| guess.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(guess))))
}

impl<A: Above> Legalizer<'_, A> {
    fn is_exact(&self) -> bool {
        self.expanding.is_some_and(|(root, _)| root.flags.contains(Flags::EXACT))
    }

    fn divide_exactly(&mut self, shift: Op, dividend: Value, divisor: Const) -> Value {
        let twos = divisor.trailing_zeros();
        let odd = if shift == Op::SRA {
            divisor.shift_right_signed(twos)
        } else {
            divisor >> twos as i64
        };
        let halved = self.op_constant(shift, dividend, twos as i64);
        self.op_constant(Op::MUL, halved, inverse(odd.unsigned()) as i64)
    }

    /// The divisor is not zero or a power of two.
    pub(crate) fn divide_unsigned(&mut self, dividend: Value, divisor: Const) -> Value {
        let width = divisor.width();
        if self.is_exact() {
            return self.divide_exactly(Op::SRL, dividend, divisor);
        }
        if divisor.signed() < 0 {
            let reaches = self.compare_constant(Cond::Uge, dividend, divisor.signed());
            return self.convert(Op::ZEXT, dividend.ty, reaches);
        }
        let limit = Const::new((!self.graph.zeros(dividend.node)).signed(), width).unsigned();
        let (mut multiplier, mut shift) = magic(divisor.unsigned(), limit, width);
        let mut scaled = dividend;
        let twos = divisor.trailing_zeros();
        if multiplier >> width != 0 && twos > 0 {
            (multiplier, shift) = magic(divisor.unsigned() >> twos, limit >> twos, width);
            scaled = self.op_constant(Op::SRL, dividend, twos as i64);
        }
        let high = self.op_constant(Op::MULHU, scaled, multiplier as i64);
        if multiplier >> width == 0 {
            return self.op_constant(Op::SRL, high, shift as i64);
        }
        // The multiplier's extra bit adds the dividend once more. Halving first avoids the carry.
        let gap = self.op(Op::SUB, &[scaled, high]);
        let half = self.op_constant(Op::SRL, gap, 1);
        let mean = self.op(Op::ADD, &[high, half]);
        self.op_constant(Op::SRL, mean, shift as i64 - 1)
    }

    /// The divisor is not zero.
    pub(crate) fn divide_signed(&mut self, dividend: Value, divisor: Const) -> Value {
        let width = divisor.width();
        if self.is_exact() {
            return self.divide_exactly(Op::SRA, dividend, divisor);
        }
        let magnitude = divisor.signed().unsigned_abs();
        let quotient = if magnitude.is_power_of_two() {
            let is_negative = self.compare_constant(Cond::Slt, dividend, 0);
            let biased = self.op_constant(Op::ADD, dividend, (magnitude - 1) as i64);
            let rounded = self.select(is_negative, biased, dividend);
            self.op_constant(Op::SRA, rounded, magnitude.trailing_zeros() as i64)
        } else {
            let (multiplier, shift) = magic(magnitude, 1 << (width - 1), width);
            let mut high = self.op_constant(Op::MULHS, dividend, multiplier as i64);
            if multiplier >> (width - 1) != 0 {
                high = self.op(Op::ADD, &[high, dividend]);
            }
            let floor = self.op_constant(Op::SRA, high, shift as i64);
            let sign = self.op_constant(Op::SRL, dividend, width as i64 - 1);
            self.op(Op::ADD, &[floor, sign])
        };
        if divisor.signed() < 0 { self.negate(quotient) } else { quotient }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn magic_numbers_divide_every_small_dividend() {
        for divisor in (3..1024u64).filter(|divisor| !divisor.is_power_of_two()) {
            let (multiplier, shift) = magic(divisor, 1023, 10);
            assert!(multiplier < 2048);
            for n in 0..1024u64 {
                assert_eq!((n as u128 * multiplier) >> (10 + shift), (n / divisor) as u128);
            }
        }
    }

    #[test]
    fn signed_magic_numbers_fit_their_width() {
        for divisor in (3..512i64).filter(|divisor| divisor.count_ones() > 1) {
            let (multiplier, shift) = magic(divisor as u64, 512, 10);
            assert!(multiplier < 1024);
            for n in -512..512i64 {
                assert_eq!(((n * multiplier as i64) >> (10 + shift)) + (n < 0) as i64, n / divisor);
            }
        }
    }

    #[test]
    fn well_known_constants() {
        assert_eq!(magic(10, u64::MAX, 64), (0xcccc_cccc_cccc_cccd, 3));
        assert_eq!(magic(7, u32::MAX as u64, 32), (0x1_2492_4925, 3));
        assert_eq!(inverse(12345).wrapping_mul(12345), 1);
    }
}
