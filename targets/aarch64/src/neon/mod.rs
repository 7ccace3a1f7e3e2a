//! The vector instructions. What has no rule here, the core does from simpler operations.

pub mod constants;
pub mod cryptography;
pub mod float_intrinsics;
pub mod floats;
pub mod formats;
pub mod integers;
pub mod lanes;
pub mod saturating;
pub mod shifts;
pub mod structures;
pub mod sums;
pub mod tuples;
pub mod widening;
