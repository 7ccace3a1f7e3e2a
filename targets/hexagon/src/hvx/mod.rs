//! HVX: vectors of 128 bytes, and pairs of those.

pub mod arithmetic;
pub mod compares;
pub mod memory;
pub(crate) mod routing;
pub mod shuffles;
