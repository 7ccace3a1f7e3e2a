//! What the IR's operations give, on lanes of up to 128 bits.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub lanes: usize,
    pub width: u32,
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "<{} x i{}>", self.lanes, self.width)
    }
}

impl Shape {
    pub fn bits(self) -> usize {
        self.lanes * self.width as usize
    }

    pub fn with_width(self, width: u32) -> Self {
        Self { width, ..self }
    }

    /// As the names of intrinsics have it.
    pub fn suffix(self) -> String {
        format!("v{}i{}", self.lanes, self.width)
    }
}

pub fn low_bits(value: u128, width: u32) -> u128 {
    value & u128::MAX >> (128 - width)
}

pub fn signed(value: u128, width: u32) -> i128 {
    (value << (128 - width)) as i128 >> (128 - width)
}

/// The lanes of another width that a bitcast gives. Bytes in memory are lanes of 8 bits.
pub fn recut(lanes: &[u128], from: u32, to: u32, is_big_endian: bool) -> Vec<u128> {
    let place = |bit: u32, width: u32| if is_big_endian { width - 1 - bit } else { bit };
    let bits_of = |&lane: &u128| (0..from).map(move |bit| lane >> place(bit, from) & 1);
    let bits: Vec<u128> = lanes.iter().flat_map(bits_of).collect();
    let lane = |own: &[u128]| (0..).zip(own).map(|(index, bit)| bit << place(index, to)).sum();
    bits.chunks(to as usize).map(lane).collect()
}

pub fn unary(name: &str, a: u128, width: u32) -> u128 {
    let spare = 128 - width;
    let result = match name {
        "abs" => signed(a, width).unsigned_abs(),
        "bitreverse" => a.reverse_bits() >> spare,
        "bswap" => a.swap_bytes() >> spare,
        "ctlz" => (a.leading_zeros() - spare).into(),
        "ctpop" => a.count_ones().into(),
        "cttz" => a.trailing_zeros().min(width).into(),
        _ => unreachable!("{name}"),
    };
    low_bits(result, width)
}

pub fn binary(name: &str, a: u128, b: u128, width: u32) -> u128 {
    let (x, y) = (signed(a, width), signed(b, width));
    let (top, most) = (low_bits(u128::MAX, width), i128::MAX >> (128 - width));
    let result = match name {
        "add" => a.wrapping_add(b),
        "sub" => a.wrapping_sub(b),
        "mul" => a.wrapping_mul(b),
        "and" => a & b,
        "or" => a | b,
        "xor" => a ^ b,
        "shl" => a << b,
        "lshr" => a >> b,
        "ashr" => (x >> b) as u128,
        "udiv" => a / b,
        "urem" => a % b,
        "sdiv" => (x / y) as u128,
        "srem" => (x % y) as u128,
        "umin" => a.min(b),
        "umax" => a.max(b),
        "smin" => x.min(y) as u128,
        "smax" => x.max(y) as u128,
        "uadd.sat" => a.saturating_add(b).min(top),
        "usub.sat" => a.saturating_sub(b),
        "sadd.sat" => x.saturating_add(y).clamp(!most, most) as u128,
        "ssub.sat" => x.saturating_sub(y).clamp(!most, most) as u128,
        _ => unreachable!("{name}"),
    };
    low_bits(result, width)
}

pub fn funnel(name: &str, high: u128, low: u128, amount: u128, width: u32) -> u128 {
    let amount = (amount % u128::from(width)) as u32;
    let left = if name == "fshl" { amount } else { width - amount };
    low_bits(high.unbounded_shl(left) | low.unbounded_shr(width - left), width)
}

pub fn holds(condition: &str, a: u128, b: u128, width: u32) -> bool {
    let is_signed = condition.starts_with('s');
    let order = if is_signed { signed(a, width).cmp(&signed(b, width)) } else { a.cmp(&b) };
    match &condition[condition.len() - 2..] {
        "eq" => order.is_eq(),
        "ne" => order.is_ne(),
        "lt" => order.is_lt(),
        "le" => order.is_le(),
        "gt" => order.is_gt(),
        _ => order.is_ge(),
    }
}

/// Lanes of up to 64 bits become floats, meet in an operation, and saturate on the way back.
pub fn by_floats(
    name: &str,
    [a, b]: [u128; 2],
    width: u32,
    is_signed: bool,
    is_single: bool,
) -> u128 {
    let integer = |lane| if is_signed { signed(lane, width) } else { lane as i128 };
    let float = |lane| if is_single { (integer(lane) as f32).into() } else { integer(lane) as f64 };
    let (x, y): (f64, f64) = (float(a), float(b));
    let result = match name {
        "fadd" => x + y,
        "fsub" => x - y,
        "fmul" => x * y,
        // The lesser of the two.
        _ => x.min(y),
    };
    // A double has bits enough that rounding twice gives what rounding once does.
    let result = if is_single { (result as f32).into() } else { result };
    let top = low_bits(u128::MAX, width) as i128;
    let (least, most) = if is_signed { (!(top >> 1), top >> 1) } else { (0, top) };
    low_bits((result as i128).clamp(least, most) as u128, width)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lane_zero_lies_in_the_first_byte_in_both_byte_orders() {
        assert_eq!(recut(&[0x123, 0xabc], 12, 8, false), [0x23, 0xc1, 0xab]);
        assert_eq!(recut(&[0x123, 0xabc], 12, 8, true), [0x12, 0x3a, 0xbc]);
    }

    #[test]
    fn narrow_lanes_saturate_and_rotate_within_their_width() {
        assert_eq!(binary("sadd.sat", 15, 1, 5), 15);
        assert_eq!(binary("ssub.sat", 16, 1, 5), 16);
        assert_eq!(funnel("fshl", 0b10011, 0b11000, 7, 5), 0b01111);
        assert_eq!(funnel("fshr", 0b10011, 0b11000, 5, 5), 0b11000);
    }
}
