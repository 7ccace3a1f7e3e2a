//! Value types.

use serde::{Deserialize, Serialize};
use std::fmt;

/// The type of a value: an integer of any width, a float, or a vector of either.
///
/// Pointers are integers of their address space's width.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Type(u32);

// Bits 0..16 hold the width of a lane, 16..18 its kind, and the rest the lane count (0: scalar).
const FLOAT: u32 = 1 << 16;
const SPECIAL: u32 = 2 << 16;
const KIND: u32 = 3 << 16;
const LANE_SHIFT: u32 = 18;

impl Type {
    /// The widest integer type.
    pub const MAX_INT_BITS: u32 = 16384;
    /// The most lanes that a vector has.
    pub const MAX_LANES: u32 = 4096;

    /// A truth value.
    pub const I1: Type = Type(1);
    /// An 8-bit integer.
    pub const I8: Type = Type(8);
    /// A 16-bit integer.
    pub const I16: Type = Type(16);
    /// A 32-bit integer.
    pub const I32: Type = Type(32);
    /// A 64-bit integer.
    pub const I64: Type = Type(64);
    /// A 128-bit integer.
    pub const I128: Type = Type(128);
    /// IEEE half precision.
    pub const F16: Type = Type(FLOAT | 16);
    /// IEEE single precision.
    pub const F32: Type = Type(FLOAT | 32);
    /// IEEE double precision.
    pub const F64: Type = Type(FLOAT | 64);
    /// The x87's extended precision, which stores the integer bit of its significand.
    pub const F80: Type = Type(FLOAT | 80);
    /// IEEE quadruple precision.
    pub const F128: Type = Type(FLOAT | 128);
    /// The type of an operation without a result.
    pub const VOID: Type = Type(SPECIAL);
    /// Condition flags. Only a target's own operations make and read them.
    pub const FLAGS: Type = Type(SPECIAL | 32);

    /// The types by which a matcher's first jump goes, besides the operation.
    #[doc(hidden)]
    pub const ROOTS: [Type; 2] = [Type::I32, Type::I64];

    /// The integer type of `bits` bits, if that is from 1 to [`Type::MAX_INT_BITS`].
    pub const fn int(bits: u32) -> Option<Type> {
        if bits >= 1 && bits <= Self::MAX_INT_BITS { Some(Type(bits)) } else { None }
    }

    /// A vector of this scalar type, if `lanes` is from 1 to [`Type::MAX_LANES`].
    pub const fn vector(self, lanes: u32) -> Option<Type> {
        if self.0 < SPECIAL && lanes >= 1 && lanes <= Self::MAX_LANES {
            Some(Type(self.0 | lanes << LANE_SHIFT))
        } else {
            None
        }
    }

    /// Whether this is a scalar integer.
    #[inline]
    pub const fn is_int(self) -> bool {
        self.0 < FLOAT
    }

    /// Whether this is a scalar float.
    #[inline]
    pub const fn is_float(self) -> bool {
        self.0 >> 16 == 1
    }

    /// Whether this is a vector.
    #[inline]
    pub const fn is_vector(self) -> bool {
        self.0 >> LANE_SHIFT != 0
    }

    /// The type of one lane; a scalar is its own lane.
    #[inline]
    pub const fn lane(self) -> Type {
        Type(self.0 & (KIND | 0xffff))
    }

    /// The number of lanes; 1 for a scalar.
    #[inline]
    pub const fn lanes(self) -> u32 {
        if self.is_vector() { self.0 >> LANE_SHIFT } else { 1 }
    }

    /// The width of all lanes together.
    #[inline]
    pub const fn bits(self) -> u32 {
        (self.0 & 0xffff) * self.lanes()
    }

    /// The number of bytes that a store writes.
    #[inline]
    pub const fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    /// The type of the same shape whose lanes are integers.
    #[inline]
    pub const fn as_int(self) -> Type {
        Type(self.0 & !KIND)
    }

    /// The number of fraction bits that a float lane stores; 0 for other types.
    pub const fn fraction_bits(self) -> u32 {
        match self.lane() {
            Type::F16 => 10,
            Type::F32 => 23,
            Type::F64 => 52,
            Type::F80 => 63,
            Type::F128 => 112,
            _ => 0,
        }
    }

    /// The number of bits below a float lane's exponent: the fraction, and any integer bit.
    pub const fn significand_bits(self) -> u32 {
        self.fraction_bits() + matches!(self.lane(), Type::F80) as u32
    }

    /// The exponent field of 1.0 in a float lane. That of infinity is twice this, plus one.
    pub const fn exponent_bias(self) -> u32 {
        match self.lane() {
            Type::F16 => 15,
            Type::F32 => 127,
            Type::F64 => 1023,
            Type::F80 | Type::F128 => 16383,
            _ => 0,
        }
    }

    /// The bits of the positive float with this exponent field and no fraction: zero, a power of
    /// two, or infinity for any field that is too large.
    pub const fn with_exponent(self, field: u32) -> u128 {
        let infinite = 2 * self.exponent_bias() + 1;
        let field = if field < infinite { field } else { infinite };
        let has_integer_bit = field != 0 && self.significand_bits() > self.fraction_bits();
        (field as u128) << self.significand_bits()
            | (has_integer_bit as u128) << self.fraction_bits()
    }

    /// Reads a name as [`fmt::Display`] writes it: `i32`, `f64`, `v4i16`, `flags`.
    pub fn from_name(name: &str) -> Option<Type> {
        let number = |digits: &str| digits.parse().ok().filter(|_| !digits.starts_with(['0', '+']));
        match name {
            "flags" => Some(Type::FLAGS),
            "f16" => Some(Type::F16),
            "f32" => Some(Type::F32),
            "f64" => Some(Type::F64),
            "f80" => Some(Type::F80),
            "f128" => Some(Type::F128),
            _ if name.starts_with('v') => {
                let lane = name.find(['i', 'f'])?;
                Type::from_name(&name[lane..])?.vector(number(&name[1..lane])?)
            }
            _ => Type::int(number(name.strip_prefix('i')?)?),
        }
    }

    #[doc(hidden)]
    #[inline]
    pub const fn to_raw(self) -> u32 {
        self.0
    }

    #[doc(hidden)]
    #[inline]
    pub const fn from_raw(raw: u32) -> Type {
        Type(raw)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Type::VOID => f.write_str("void"),
            Type::FLAGS => f.write_str("flags"),
            ty if ty.is_vector() => write!(f, "v{}{}", ty.lanes(), ty.lane()),
            ty if ty.is_float() => write!(f, "f{}", ty.bits()),
            ty => write!(f, "i{}", ty.bits()),
        }
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_round_trip() {
        for name in ["i1", "i37", "i16384", "f80", "f128", "v2i32", "v4096i1", "v1f64", "flags"] {
            assert_eq!(Type::from_name(name).unwrap().to_string(), name);
        }
    }

    #[test]
    fn malformed_names_are_refused() {
        for name in ["", "i0", "i032", "i16385", "f24", "v0i8", "v2", "v2flags", "vi8", "void"] {
            assert_eq!(Type::from_name(name), None, "{name}");
        }
    }

    #[test]
    fn powers_of_two_have_their_bits() {
        assert_eq!(Type::F32.with_exponent(Type::F32.exponent_bias()), 1f32.to_bits().into());
        assert_eq!(Type::F16.with_exponent(u32::MAX), 0x7c00);
        assert_eq!(Type::F80.with_exponent(0), 0);
        assert_eq!(Type::F80.with_exponent(16383), 0x3fff_8000_0000_0000_0000);
        assert_eq!(Type::F80.with_exponent(u32::MAX), 0x7fff_8000_0000_0000_0000);
    }

    #[test]
    fn vectors_know_their_shape() {
        let ty = Type::F32.vector(4).unwrap();
        assert_eq!((ty.bits(), ty.lanes(), ty.lane()), (128, 4, Type::F32));
        assert_eq!(ty.as_int().to_string(), "v4i32");
        assert!(!ty.is_float() && !ty.is_int() && ty.is_vector());
    }
}
