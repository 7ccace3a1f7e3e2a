//! Which constants fit in an instruction, and how they are written.

use isel_core::{Cond, Const};

/// A logical immediate is a rotated run of ones, repeated to fill the register. Gives `N:immr:imms`.
pub fn logical(value: Const) -> Option<u64> {
    let mut element = value;
    while element.width() > 2 {
        let half = |bits: Const| Const::new(bits.signed(), element.width() / 2);
        if half(element) != half(element >> (element.width() / 2) as i64) {
            break;
        }
        element = half(element);
    }
    let (size, ones) = (element.width(), element.count_ones());
    let start = if element.is_run() && ones < size {
        element.trailing_zeros()
    } else if (!element).is_run() && ones > 0 {
        size - (!element).leading_zeros()
    } else {
        return None;
    };
    let length_and_size = (!(2 * size - 1) & 0x3f) | (ones - 1);
    Some((u32::from(size == 64) << 12 | ((size - start) % size) << 6 | length_and_size) as u64)
}

/// Whether an addition or a compare takes it: 12 bits, perhaps shifted left by 12.
pub fn is_arithmetic(value: Const) -> bool {
    value.fits_unsigned(12) || (value.fits_unsigned(24) && value.trailing_zeros() >= 12)
}

/// The eight bits of `fmov`: a sign, an exponent from -3 to 4, and four bits of fraction.
pub fn small_float(bits: Const) -> Option<u64> {
    let (fraction, bias) = if bits.width() == 32 { (23, 127) } else { (52, 1023) };
    let exponent = (bits << 1 >> (fraction + 1)).signed() - bias;
    let fits = bits.trailing_zeros() as i64 >= fraction - 4 && (-3..=4).contains(&exponent);
    let sign = u64::from(bits.signed() < 0);
    fits.then(|| {
        sign << 7 | ((exponent + 7) as u64 & 7) << 4 | (bits >> (fraction - 4)).unsigned() & 15
    })
}

/// For eight bytes that are each all ones or all zeros, a bit for each.
pub fn byte_mask(value: Const) -> Option<u64> {
    let bit = |mask: u64, byte: &u8| matches!(byte, 0 | 255).then(|| mask << 1 | (byte & 1) as u64);
    value.unsigned().to_be_bytes().iter().try_fold(0, bit)
}

/// A lane of `bits` bits as one byte, and the whole bytes that it is shifted by, in bits.
pub fn shifted_byte(value: Const, bits: u32) -> Option<(u64, u32)> {
    let lane = Const::new(value.signed(), bits);
    let shift = lane.trailing_zeros() % bits / 8 * 8;
    (lane.unsigned() >> shift < 256).then(|| (lane.unsigned() >> shift, shift))
}

/// How many 16-bit pieces are not zero.
pub fn pieces(bits: Const) -> usize {
    (0..4).filter(|piece| (bits >> (16 * piece) & 0xffff) != 0).count()
}

/// Flags (N, Z, C, V from the top) for which an integer condition holds.
pub fn satisfying(cond: Cond) -> i64 {
    match cond {
        Cond::Eq | Cond::Sle => 0b0100,
        Cond::Uge | Cond::Ugt => 0b0010,
        Cond::Slt => 0b1000,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The architecture's decoding of a logical immediate.
    fn decode(code: u64, width: u32) -> u64 {
        let size = 1 << ((code >> 12) << 6 | !code & 0x3f).ilog2();
        let (ones, rotation) = ((code & (size - 1)) + 1, code >> 6 & (size - 1));
        (0..width as u64).filter(|bit| (bit + rotation) % size < ones).map(|bit| 1 << bit).sum()
    }

    #[test]
    fn every_logical_immediate_round_trips() {
        for (width, expected) in [(32, 1302), (64, 5334)] {
            let codes =
                (0..1 << if width == 64 { 13 } else { 12 }).filter(|code| code & 0x103e != 0x3e);
            let values: std::collections::BTreeSet<u64> =
                codes.map(|code| decode(code, width)).collect();
            let encoded = values
                .iter()
                .filter_map(|&value| Some((value, logical(Const::new(value as i64, width))?)));
            assert_eq!(
                encoded.filter(|&(value, code)| decode(code, width) == value).count(),
                expected
            );
        }
    }

    #[test]
    fn other_constants_are_not_logical() {
        for value in [0, -1, 5, 0x1234, 0x00ff_00fe] {
            assert_eq!(logical(Const::new(value, 32)), None);
        }
    }

    #[test]
    fn small_floats() {
        let double = |value: f64| small_float(Const::new(value.to_bits() as i64, 64));
        assert_eq!([2.0, 1.0, -0.125, 31.0].map(double), [0x00, 0x70, 0xc0, 0x3f].map(Some));
        assert_eq!([0.0, 0.1, 32.0, f64::NAN].map(double), [None; 4]);
        assert_eq!(small_float(Const::new(1.5f32.to_bits() as i64, 32)), Some(0x78));
    }
}
