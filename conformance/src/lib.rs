//! Runs programs that `isel` selected, and compares what they print with an oracle.
//!
//! A [`Program`] goes through clang, a [`Backend`], the linker and the emulator of a [`Machine`].
//! The programs come from [`hazards`], [`topics`], [`real`] and [`csmith`].
//! The [`sweeps`] try thousands of inputs that others wrote, or that are generated.

mod backend;
mod cache;
mod cargo;
mod check;
mod compile;
mod count;
pub mod csmith;
mod debian;
pub mod evaluator;
pub mod exact;
pub mod excuses;
mod executable;
pub mod gpu;
pub mod hazards;
pub mod import;
pub mod jit;
mod machine;
mod native;
mod program;
pub mod real;
mod selection;
pub mod signatures;
pub mod steps;
pub mod sweeps;
pub mod tablegen;
pub mod tail_calls;
pub mod tool;
pub mod topics;
#[cfg(feature = "conformance")]
pub mod trials;

pub use backend::Backend;
pub use cargo::{fetch, isel_binary};
pub use check::check;
pub use compile::llvm_ir;
pub use count::{Counts, Specimen, guest_instructions};
pub use debian::zlib_project;
pub use executable::{Compile, driver, run_object};
pub use machine::*;
pub use program::{Level, Linkage, Oracle, Program, Source};
