//! Edge and seeded random operands.

use fastrand::Rng;
use isel_core::__private::{Argument, Tables};
use isel_core::{Const, Target, Type};
use isel_eval::__private::{Bits, Numbers};
use isel_ops::meaning::Domain;

const FLOATS: [f64; 16] = [
    0.0,
    1.0,
    0.5,
    1.5,
    2.5,
    0.1,
    3.0,
    65504.0,
    65520.0,
    2147483647.0,
    2147483648.0,
    4294967296.0,
    9223372036854775808.0,
    18446744073709551616.0,
    f64::INFINITY,
    f64::NAN,
];

pub fn integer(random: &mut Rng, bits: u32) -> u64 {
    let bits = bits.min(64);
    let power = 1u64 << random.u32(0..bits);
    let magnitude = match random.u32(0..8) {
        0 => random.u64(0..3),
        1 => (1 << (bits - 1)) - random.u64(0..2),
        2 => power - random.u64(0..2),
        3 => random.u64(0..70),
        4 => random.u64(..) >> random.u32(0..64),
        _ => random.u64(..),
    };
    if random.u32(0..4) == 0 { !magnitude } else { magnitude }
}

pub fn of_type(random: &mut Rng, ty: Type) -> Bits {
    let mut lane = || Bits::new(ty.lane().bits(), scalar(random, ty.lane()));
    let first = lane();
    let all = (1..ty.lanes()).fold(first, |low, _| Numbers.concat(&lane(), &low));
    // A vector may hold one small amount, for a shift of all lanes.
    if ty.is_vector() && random.u32(0..12) == 0 {
        Bits::new(ty.bits(), random.u128(0..70))
    } else {
        all
    }
}

fn scalar(random: &mut Rng, ty: Type) -> u128 {
    let float = FLOATS[random.usize(..FLOATS.len())] * if random.bool() { -1.0 } else { 1.0 };
    let bits = match ty {
        Type::FLAGS => random.u128(0..17).wrapping_sub(1),
        Type::F32 if random.u32(0..3) > 0 => (float as f32).to_bits().into(),
        Type::F64 if random.u32(0..3) > 0 => float.to_bits().into(),
        // Random bits would mostly be far from any integer, or have the wrong integer bit.
        Type::F80 => {
            let near_one = Type::F80.exponent_bias() - 3 + random.u32(0..70);
            let exponent = [0, u32::MAX, random.u32(..1 << 15), near_one, near_one, near_one];
            let (sign, fraction) = (u128::from(random.bool()), integer(random, 64).reverse_bits());
            sign << 79
                | Type::F80.with_exponent(exponent[random.usize(..6)])
                | u128::from(fraction >> 1)
        }
        // A signalling NaN.
        _ if ty.is_float() && random.u32(0..6) == 0 => u128::MAX << ty.fraction_bits() | 1,
        // A pair often holds a narrower number.
        _ if ty.bits() > 64 && random.bool() => {
            (integer(random, 64) as i64 >> random.choice([0, 32]).unwrap_or(0)) as u64 as u128
        }
        _ => integer(random, ty.bits()) as u128 | random.u128(..) << 64,
    };
    bits & u128::MAX >> (128 - ty.bits())
}

/// A value that a kind of immediate accepts; `None` if it accepts any.
pub fn in_field(random: &mut Rng, target: &Target, field: usize) -> Option<i64> {
    let field = &target.description().fields[field];
    let bits = field.ty.bits();
    let accepts = field.predicate.and_then(|hook| Tables::of(target).hooks[hook.set][hook.index]);
    let suits = |&value: &i64| {
        accepts.is_none_or(|accepts| accepts(&[Argument::Const(Const::new(value, bits))]) != 0)
    };
    if let Some(range) = field.range {
        let draw = || {
            let inside =
                random.i64(range.first / range.step..=range.last / range.step) * range.step;
            random.choice([range.first, range.last, inside, inside])
        };
        return std::iter::repeat_with(draw).take(1 << 20).flatten().find(suits);
    }
    accepts?;
    let candidates = std::iter::repeat_with(|| match random.u32(0..4) {
        0 => random.i64(0..4096) << random.u32(0..bits),
        3 => !(random.i64(0..256) << random.u32(0..bits)),
        // A rotated run of ones, repeated.
        1 => {
            let period = 2u32 << random.u32(0..bits.ilog2());
            let (ones, rotation) = (random.u32(1..period), random.u32(0..period));
            (0..bits)
                .filter(|bit| (bit + rotation) % period < ones)
                .fold(0, |all, bit| all | 1 << bit)
        }
        _ => integer(random, bits) as i64,
    });
    let found = candidates.take(1 << 20).find(suits);
    Some(found.unwrap_or_else(|| panic!("found no value for {}", field.name)))
}

/// A constant for an immediate that takes any. Machine IR cannot spell every NaN.
pub fn constant(random: &mut Rng, ty: Type) -> i64 {
    let float = FLOATS[random.usize(..FLOATS.len() - 1)];
    match ty {
        Type::F32 => (float as f32).to_bits().into(),
        Type::F64 => float.to_bits() as i64,
        _ => integer(random, ty.bits()) as i64,
    }
}
