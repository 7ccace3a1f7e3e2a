//! IEEE arithmetic on bits, in software, so that it does not depend on the host.

use super::Bits;
use isel_ops::{Op, Type};
use num_bigint::{BigInt, BigUint, Sign};
use rustc_apfloat::ieee::{Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round};
use std::cmp::Ordering;

/// Calls a generic function for the format of a float type.
macro_rules! in_format {
    ($ty:expr, $function:ident($($argument:expr),*)) => {
        match $ty {
            Type::F16 => $function::<Half>($($argument),*),
            Type::F32 => $function::<Single>($($argument),*),
            Type::F64 => $function::<Double>($($argument),*),
            Type::F80 => $function::<X87DoubleExtended>($($argument),*),
            _ => $function::<Quad>($($argument),*),
        }
    };
}

/// Quadruple precision holds every value of the other formats.
fn widen<F: Float + FloatConvert<Quad>>(bits: &Bits) -> Quad {
    F::from_bits(bits.low()).convert(&mut false).value
}

fn narrow<F: Float>(value: Quad) -> u128
where
    Quad: FloatConvert<F>,
{
    FloatConvert::<F>::convert(value, &mut false).value.to_bits()
}

pub fn order(ty: Type, a: &Bits, b: &Bits) -> Option<Ordering> {
    in_format!(ty, widen(a)).partial_cmp(&in_format!(ty, widen(b)))
}

pub fn compute(op: Op, to: Type, from: Type, operands: &[&Bits]) -> Bits {
    let wide = |index: usize| in_format!(from, widen(operands[index.min(operands.len() - 1)]));
    let bits = match op {
        Op::SITOFP | Op::UITOFP => {
            let (sign, magnitude) = operands[0].to_integer(op == Op::SITOFP).into_parts();
            in_format!(to, round(sign == Sign::Minus, &magnitude, 0))
        }
        Op::FPTOSI | Op::FPTOUI => {
            let (significand, exponent) = exact(wide(0));
            let magnitude =
                if exponent < 0 { significand >> -exponent } else { significand << exponent };
            return Bits::from_integer(
                to.bits(),
                BigInt::from_biguint(
                    if wide(0).is_negative() { Sign::Minus } else { Sign::Plus },
                    magnitude,
                ),
            );
        }
        Op::FPEXT | Op::FPTRUNC => in_format!(to, narrow(wide(0))),
        Op::FSIN
        | Op::FCOS
        | Op::FEXP
        | Op::FEXP2
        | Op::FLOG
        | Op::FLOG2
        | Op::FLOG10
        | Op::FPOW => {
            let [x, y] = [0, 1].map(|index| f64::from_bits(narrow::<Double>(wide(index)) as u64));
            let result = Bits::new(64, approximate(op, x, y).to_bits() as u128);
            in_format!(to, narrow(widen::<Double>(&result)))
        }
        Op::FSQRT if wide(0).is_finite_non_zero() && !wide(0).is_negative() => {
            // With this many more digits, only the remainder's being zero matters for rounding.
            let (significand, exponent) = exact(wide(0));
            let scale = 256 + (exponent & 1);
            let square = significand << scale;
            let root = square.sqrt();
            let is_inexact = &root * &root != square;
            in_format!(
                to,
                round(
                    false,
                    &(root << 1u8 | BigUint::from(is_inexact)),
                    (exponent - scale) / 2 - 1
                )
            )
        }
        _ => in_format!(to, arithmetic(op, operands)),
    };
    Bits::new(to.bits(), bits)
}

/// The magnitude as an integer and a power of two; zero if it is not finite.
fn exact(value: Quad) -> (BigUint, i32) {
    if !value.is_finite_non_zero() {
        return (BigUint::ZERO, 0);
    }
    let exponent = value.ilogb() - (Quad::PRECISION as i32 - 1);
    (value.abs().scalbn(-exponent).to_u128(128).value.into(), exponent)
}

/// The float nearest to `magnitude` times 2 to the power of `exponent`, which is not subnormal.
fn round<F: Float>(negative: bool, magnitude: &BigUint, exponent: i32) -> u128 {
    let dropped = magnitude.bits().saturating_sub(F::PRECISION as u64 + 2);
    let is_inexact = magnitude.trailing_zeros().is_some_and(|zeros| zeros < dropped);
    let kept = u128::try_from(magnitude >> dropped).unwrap_or(0) | is_inexact as u128;
    let value = F::from_u128(kept).value.scalbn(exponent + dropped as i32);
    if negative { -value } else { value }.to_bits()
}

fn arithmetic<F: Float>(op: Op, operands: &[&Bits]) -> u128 {
    let [a, b, c] =
        [0, 1, 2].map(|index: usize| F::from_bits(operands[index.min(operands.len() - 1)].low()));
    let result = match op {
        Op::FADD => a + b,
        Op::FSUB => a - b,
        Op::FMUL => a * b,
        Op::FDIV => a / b,
        Op::FREM => a.c_fmod(b),
        Op::FMA => a.mul_add(b, c),
        Op::FFLOOR => a.round_to_integral(Round::TowardNegative),
        Op::FCEIL => a.round_to_integral(Round::TowardPositive),
        Op::FTRUNC => a.round_to_integral(Round::TowardZero),
        Op::FROUND => a.round_to_integral(Round::NearestTiesToAway),
        Op::FROUNDEVEN => a.round_to_integral(Round::NearestTiesToEven),
        // What remains is the square root of a zero, an infinity, a NaN or a negative number.
        _ => return if a.is_negative() && !a.is_zero() { F::NAN } else { a }.to_bits(),
    };
    result.value.to_bits()
}

/// These have no exact definition, so the host's double precision serves.
fn approximate(op: Op, x: f64, y: f64) -> f64 {
    match op {
        Op::FSIN => x.sin(),
        Op::FCOS => x.cos(),
        Op::FEXP => x.exp(),
        Op::FEXP2 => x.exp2(),
        Op::FLOG => x.ln(),
        Op::FLOG2 => x.log2(),
        Op::FLOG10 => x.log10(),
        _ => x.powf(y),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extended_floats_have_64_digits_and_an_integer_bit() {
        let extended = |op, operands: &[u128]| {
            let operands: Vec<Bits> = operands.iter().map(|&bits| Bits::new(80, bits)).collect();
            compute(op, Type::F80, Type::F80, &operands.iter().collect::<Vec<_>>()).low()
        };
        let (one, three) = (0x3fff_8000_0000_0000_0000, 0x4000_c000_0000_0000_0000);
        assert_eq!(extended(Op::FDIV, &[one, three]), 0x3ffd_aaaa_aaaa_aaaa_aaab);
        assert_eq!(extended(Op::FSQRT, &[three]), 0x3fff_ddb3_d742_c265_539e);
        assert_eq!(extended(Op::FDIV, &[one, 0]), 0x7fff_8000_0000_0000_0000);
        assert_eq!(extended(Op::FSQRT, &[one | 1 << 79]) >> 62 & 0x1ffff, 0x1ffff);
        let most = Bits::new(64, u64::MAX as u128);
        let converted = compute(Op::UITOFP, Type::F80, Type::I64, &[&most]);
        assert_eq!(converted.low(), 0x403e_ffff_ffff_ffff_ffff);
        assert_eq!(compute(Op::FPTOUI, Type::I64, Type::F80, &[&converted]).low(), most.low());
        let without_integer_bit = Bits::new(80, 0x3fff_4000_0000_0000_0000);
        assert_eq!(order(Type::F80, &without_integer_bit, &without_integer_bit), None);
    }

    #[test]
    fn square_roots_and_conversions_agree_with_the_host() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let bits = random.u64(..) >> random.u32(1..64);
            let (input, x) = (Bits::new(64, bits as u128), f64::from_bits(bits));
            if x.is_finite() {
                assert_eq!(
                    compute(Op::FSQRT, Type::F64, Type::F64, &[&input]).low(),
                    x.sqrt().to_bits() as u128
                );
            }
            assert_eq!(
                compute(Op::UITOFP, Type::F32, Type::I64, &[&input]).low(),
                (bits as f32).to_bits() as u128
            );
            let negative = Bits::new(64, (-(bits as f64) / 3.0).to_bits() as u128);
            assert_eq!(
                compute(Op::FPTOSI, Type::I64, Type::F64, &[&negative]).signed(),
                (-(bits as f64) / 3.0) as i128
            );
        }
    }
}
