//! Vectors, from SSE2 to AVX2.
//!
//! Most instructions have three forms, which a family lists in this order: for 256 bits, for 128 bits
//! with AVX, and without. The last overwrites its first operand, and needs memory to be aligned.
//!
//! Shuffles and logic have rules only for integer lanes, as which the core reads floats.

pub mod conversions;
pub mod float_intrinsics;
pub mod floats;
pub mod gathers;
pub mod integer_intrinsics;
pub mod integers;
pub mod intrinsics;
pub mod lanes;
pub mod masks;
pub mod moves;
pub mod products;
pub mod shifts;
pub mod shuffles;
pub mod strings;
