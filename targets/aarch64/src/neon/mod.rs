//! The vector instructions. What has no rule here, the core does from simpler operations.

pub mod constants;
pub mod floats;
pub mod formats;
pub mod integers;
pub mod lanes;
pub mod tuples;
pub mod widening;
