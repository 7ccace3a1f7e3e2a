//! Numbers on which rules tend to go wrong.

use fastrand::Rng;
use isel_ops::Type;

/// The few that every sample holds.
pub fn extremes(width: u32) -> [i128; 7] {
    let least = -1i128 << (width.min(128) - 1);
    [0, 1, -1, least, !least, least + 1, 2]
}

/// Small numbers, and the neighbours of each power of two.
pub fn edges(width: u32) -> impl Iterator<Item = i128> {
    let powers = (6..width.min(127)).flat_map(|power| [1i128 << power, -1 << power]);
    (-33..=33).chain(powers.flat_map(|power| [power - 1, power, power + 1]))
}

fn low_mask(bits: u32) -> i128 {
    !(-1i128).unbounded_shl(bits)
}

/// The bits of a value of type `ty`.
pub fn draw(random: &mut Rng, ty: Type) -> i128 {
    if ty.is_vector() && random.u8(..8) != 0 {
        let (bits, lanes) = (ty.lane().bits(), 0..ty.lanes());
        return lanes.fold(0, |all: i128, _| {
            all.unbounded_shl(bits) | draw(random, ty.lane()) & low_mask(bits)
        });
    }
    if ty.is_float() && random.u8(..8) != 0 {
        return float(random, ty);
    }
    let width = ty.bits().min(128);
    let value = match random.u8(..12) {
        0 | 1 => return extremes(width)[random.usize(..7)],
        2 | 3 => return random.i128(0..=width as i128),
        4 => 1 << random.u32(..width),
        5 => low_mask(random.u32(1..=width)),
        6 => run(random, width),
        7 => repeated_run(random, width),
        // Immediates are often a few bits at some place, and so are short floats.
        8 => random.i128(..).unbounded_shr(127 - random.u32(1..=16)) << (random.u32(..width) & !3),
        9 if matches!(width, 16 | 32 | 64) => {
            float(random, [Type::F16, Type::F32, Type::F64][width as usize / 32])
        }
        9 | 10 => random.i128(..) & low_mask(random.u32(1..=width)),
        _ => random.i128(..),
    };
    match random.u8(..10) {
        0 => !value,
        1 => value.wrapping_neg(),
        2 => value.wrapping_add(1),
        3 => value.wrapping_sub(1),
        _ => value,
    }
}

fn run(random: &mut Rng, width: u32) -> i128 {
    let start = random.u32(..width);
    low_mask(random.u32(1..=width - start)) << start
}

fn repeated_run(random: &mut Rng, width: u32) -> i128 {
    let size = 1 << random.u32(1..=width.ilog2().max(1));
    let element = run(random, size);
    (0..width).step_by(size as usize).fold(0, |all, start| all | element << start)
}

fn float(random: &mut Rng, ty: Type) -> i128 {
    let digits = ty.fraction_bits();
    let bias = ty.exponent_bias() as i128;
    let top = 2 * bias + 1;
    let exponent = match random.u8(..8) {
        0 => 0,
        1 => top,
        2 => [1, top - 1][random.usize(..2)],
        // Conversions to integers overflow here.
        3 => (bias + (8 << random.u32(..4)) - random.i128(0..=1)).min(top),
        4 => random.i128(0..=top),
        _ => bias + random.i128(-4..=5),
    };
    let fraction = match random.u8(..8) {
        0..=2 => 0,
        3 => [1, -1][random.usize(..2)],
        4 | 5 => random.i128(0..16) << (digits - 4),
        _ => random.i128(..),
    };
    let magnitude = ty.with_exponent(exponent as u32) as i128 | fraction & low_mask(digits);
    i128::from(random.bool()) << (ty.bits() - 1) | magnitude
}

/// A number that is related to `other` in one of the ways that guards and compares test for.
pub fn related(random: &mut Rng, other: i128, width: u32) -> i128 {
    let (amount, bit) = ((other & 127) as u32, random.u32(..width.min(128)));
    match random.u8(..16) {
        0..=3 => other,
        4 | 5 => !other,
        6 => other.wrapping_neg(),
        7 => other.wrapping_add(1),
        8 => other.wrapping_sub(1),
        9 => other ^ 1 << bit,
        10 => other ^ 1 << (width.min(128) - 1),
        11 => (width as i128).wrapping_sub(other),
        12 => [low_mask(amount), !low_mask(amount), 1 << amount][random.usize(..3)],
        13 => [other << 1, other >> 1, other.wrapping_mul(bit as i128)][random.usize(..3)],
        _ => low_mask(bit + 1) << amount,
    }
}
