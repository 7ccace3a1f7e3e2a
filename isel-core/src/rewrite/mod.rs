//! Improvements to a finished DAG that depend on how its values are used.
//!
//! They bypass the builder, so they add only nodes that a rule or subregisters select as they are.

mod fuse;
mod live;
mod merge;
mod narrow;
mod place;
mod splice;

pub(crate) use merge::merge_accesses;
pub(crate) use narrow::narrow_unused_halves;
