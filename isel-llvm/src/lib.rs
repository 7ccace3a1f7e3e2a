//! Reads LLVM IR, selects it, and writes Machine IR (MIR) that `llc` 22 finishes. With the feature
//! `compile`, `Module::compile` makes an object file instead.
//!
//! [`Module::scan`] reads everything but the bodies of functions. [`Module::select`] then takes
//! each function on its own through parsing, building, selection and writing, so that memory stays
//! small and threads share nothing that changes.
//!
//! ```
//! use isel_core::Target;
//! use isel_llvm::{Error, Module, Options};
//!
//! fn to_mir(ir: &str, targets: &[&'static Target]) -> Result<Vec<u8>, Error> {
//!     let mut mir = Vec::new();
//!     Module::scan(ir.as_bytes(), targets, &Options::default())?.select(&mut mir)?;
//!     Ok(mir)
//! }
//! ```

// The reader notes what only an object needs.
#![cfg_attr(not(feature = "compile"), allow(dead_code, unused_imports))]

mod body;
#[cfg(feature = "compile")]
mod compile;
#[cfg(feature = "compile")]
mod debug;
mod divergence;
mod error;
mod finishing;
mod homes;
#[cfg(any(feature = "compile", feature = "run"))]
mod initializer;
mod intrinsic;
mod known;
mod limits;
mod lower;
mod module;
mod options;
mod prepare;
#[cfg(feature = "run")]
mod program;
mod read;
mod select;
mod stats;
mod triple;
mod types;
mod write;

#[cfg(feature = "compile")]
pub use compile::{Compiled, compile_for_jit};
pub use divergence::Uniformity;
pub use error::{Diagnostic, Error};
pub use module::Module;
pub use options::Options;
pub use select::Selected;
pub use stats::{Peak, Phase, Stats};

/// What isel's own crates call. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::prepare::Preparation;
    pub use crate::select::survey::{Outline, Statement, Survey, plain_name};
}
