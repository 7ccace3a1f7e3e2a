//! The targets that are compared, each with three matchers for the same rules, and real IR.

#![recursion_limit = "512"]

// ISLE's code names it.
extern crate alloc;

mod replay;
mod subject;

pub use replay::Replay;
pub use subject::{MATCHERS, Subject, subjects};

#[allow(warnings, clippy::all)]
mod targets {
    include!(concat!(env!("OUT_DIR"), "/targets.rs"));
}
