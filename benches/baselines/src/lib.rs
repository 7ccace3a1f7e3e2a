//! The matchers that isel's own is measured against. Each is made from a target's sources by
//! isel's pattern compiler, so all have the same rules, guards and fold checks.

pub mod isle;
mod numbering;
mod sources;
pub mod table;

pub use sources::Sources;
