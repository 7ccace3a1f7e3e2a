//! Integer and float literals.

use isel_core::Type;

/// A literal as the 64-bit words of an integer of `bits` bits, least significant first.
pub fn integer(literal: &[u8], bits: u32) -> Option<Vec<u64>> {
    if let [kind @ (b'u' | b's'), b'0', b'x', digits @ ..] = literal {
        return hexadecimal(digits, *kind == b's', bits);
    }
    let digits = literal.strip_prefix(b"-").unwrap_or(literal);
    let mut words = vec![0u64; bits.div_ceil(64) as usize];
    for &digit in digits {
        let mut carry = (digit as char).to_digit(10)? as u64;
        for word in &mut words {
            (*word, carry) = word.carrying_mul(10, carry);
        }
    }
    if digits.len() < literal.len() {
        let mut borrow = false;
        for word in &mut words {
            (*word, borrow) = 0u64.borrowing_sub(*word, borrow);
        }
    }
    (!digits.is_empty()).then_some(words)
}

/// The sign of a signed literal is its highest one, as LLVM reads it.
fn hexadecimal(digits: &[u8], is_signed: bool, bits: u32) -> Option<Vec<u64>> {
    let (mut words, mut length) = (vec![0u64; bits.div_ceil(64) as usize], 0);
    for (place, &digit) in digits.iter().rev().enumerate() {
        let digit = (digit as char).to_digit(16)? as u64;
        if let Some(word) = words.get_mut(place / 16) {
            *word |= digit << (place % 16 * 4);
        }
        length = digit.checked_ilog2().map_or(length, |top| 4 * place + top as usize + 1);
    }
    for (start, word) in (0..).step_by(64).zip(&mut words).filter(|_| is_signed && length > 0) {
        *word |= u64::MAX.unbounded_shl(length.saturating_sub(start).min(64) as u32);
    }
    (!digits.is_empty()).then_some(words)
}

/// The bits of a float literal, if `ty` holds it exactly.
pub fn float(literal: &[u8], ty: Type) -> Option<u128> {
    let literal = str::from_utf8(literal).ok()?;
    let hex = |digits| u128::from_str_radix(digits, 16).ok();
    let double = if let Some(digits) = literal.strip_prefix("0xL") {
        // The low half comes first.
        return Some(
            hex(digits).filter(|_| ty == Type::F128 && digits.len() == 32)?.rotate_left(64),
        );
    } else if let Some(digits) = literal.strip_prefix("0xK") {
        return hex(digits).filter(|_| ty == Type::F80 && digits.len() == 20);
    } else if let Some(digits) = literal.strip_prefix("0xH") {
        return hex(digits).filter(|bits| ty == Type::F16 && bits >> 16 == 0);
    } else if let Some(digits) = literal.strip_prefix("0x") {
        u64::from_str_radix(digits, 16).ok()?
    } else {
        literal.parse::<f64>().ok().filter(|_| literal.contains('.'))?.to_bits()
    };
    match ty {
        Type::F64 => Some(double as u128),
        Type::F32 | Type::F16 => narrow(double, ty).map(u128::from),
        _ => None,
    }
}

/// Works on bits, because a cast may change a NaN.
fn narrow(double: u64, ty: Type) -> Option<u64> {
    let fraction_bits = ty.fraction_bits();
    let top_exponent = (1i64 << (ty.bits() - 1 - fraction_bits)) - 1;
    let (old_exponent, fraction) = ((double >> 52 & 0x7ff) as i64, double & ((1 << 52) - 1));
    let dropped = 52 - fraction_bits;
    let (exponent, significand, dropped) = match old_exponent - 1023 + top_exponent / 2 {
        _ if old_exponent == 0x7ff => (top_exponent, fraction, dropped),
        _ if double << 1 == 0 => (0, 0, 0),
        exponent if exponent >= top_exponent => return None,
        exponent @ 1.. => (exponent, fraction, dropped),
        exponent => (0, fraction | 1 << 52, dropped + (1 - exponent) as u32),
    };
    let sign = double >> 63 << (ty.bits() - 1);
    (significand.trailing_zeros() >= dropped)
        .then(|| sign | (exponent as u64) << fraction_bits | significand >> dropped)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_carry_across_words() {
        assert_eq!(integer(b"18446744073709551617", 128), Some(vec![1, 1]));
        assert_eq!(integer(b"-18446744073709551616", 129), Some(vec![0, u64::MAX, u64::MAX]));
        assert_eq!(integer(b"-9223372036854775808", 64), Some(vec![1 << 63]));
        assert_eq!(integer(b"-", 64), None);
        assert_eq!(integer(b"1.5", 64), None);
    }

    #[test]
    fn hexadecimal_integers_may_be_signed() {
        assert_eq!(integer(b"u0x2B", 32), Some(vec![43]));
        assert_eq!(integer(b"u0x10000000000000002", 128), Some(vec![2, 1]));
        assert_eq!(integer(b"s0x0E", 128), Some(vec![-2i64 as u64, u64::MAX]));
        assert_eq!(integer(b"s0x00", 8), Some(vec![0]));
        assert_eq!(integer(b"u0x", 8), None);
        assert_eq!(integer(b"u0xG", 8), None);
    }

    #[test]
    fn singles_keep_their_bits() {
        for value in [0.0, -0.0, 1.5, f32::MAX, f32::MIN_POSITIVE, 1e-45, -3e-40, f32::INFINITY] {
            let literal = format!("0x{:016X}", (value as f64).to_bits());
            assert_eq!(float(literal.as_bytes(), Type::F32), Some(value.to_bits() as u128));
        }
        assert_eq!(float(b"0x7FF0000020000000", Type::F32), Some(0x7f80_0001));
    }

    #[test]
    fn each_type_has_its_spelling() {
        assert_eq!(float(b"1.000000e+00", Type::F16), Some(0x3c00));
        assert_eq!(float(b"0xH8001", Type::F16), Some(0x8001));
        assert_eq!(float(b"-2.5", Type::F64), Some((-2.5f64).to_bits() as u128));
        assert_eq!(float(b"0xK3FFF8000000000000001", Type::F80), Some(0x7fff << 63 | 1));
        let quad = float(b"0xL00000000000000014000000000000000", Type::F128);
        assert_eq!(quad, Some(1 << 126 | 1));
    }

    #[test]
    fn inexact_floats_are_refused() {
        for literal in ["0.1", "1.0e+39", "1.0e-50", "0x0000000000000001", "1", "0xH0001"] {
            assert_eq!(float(literal.as_bytes(), Type::F32), None, "{literal}");
        }
    }
}
