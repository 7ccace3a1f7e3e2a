//! The target-independent core of the isel instruction selector.
//!
//! A function goes through three steps:
//!
//! 1. A [`Builder`] fills a [`Dag`]. It folds constants, shares equal nodes, and turns types and
//!    operations that the [`Target`] lacks into ones that it has.
//! 2. A [`Selector`] matches the target's compiled rules, users before operands.
//! 3. It emits a [`MachineFunction`](machine::MachineFunction) in SSA form, in source order.
//!
//! Keep one `Dag` and one `Selector` for each thread: they reuse their buffers.
//!
//! ```
//! use isel_core::{Builder, Dag, Error, Op, Selector, Signature, Subtarget, Target, Type};
//!
//! fn print_sum(target: &'static Target) -> Result<(), Error> {
//!     let (mut dag, signature) = (Dag::new(), Signature::new(&[Type::I32; 2], &[Type::I32]));
//!     let mut builder = Builder::new(&mut dag, Subtarget::new(target), &signature);
//!     let operands = [builder.parameters()[0], builder.parameters()[1]];
//!     let sum = builder.op(Op::ADD, &operands);
//!     builder.ret(&[sum]);
//!     builder.finish()?;
//!     for block in Selector::new().select(&mut dag)?.blocks() {
//!         block.instructions().for_each(|instruction| println!("{instruction}"));
//!     }
//!     Ok(())
//! }
//! ```

mod build;
mod cfg;
mod dag;
mod divergence;
mod error;
mod expansion;
mod inspect;
mod legalize;
mod rewrite;
mod select;
mod signature;
mod symbol;
mod target;
mod vector;

pub mod conditions;
pub mod guard;
pub mod machine;

pub use build::{Access, Builder, Case, Value};
pub use dag::{Block, Dag, StackSlot};
pub use error::Error;
pub use isel_ops::{Cond, Const, Flags, Op, Ordering, Type};
pub use select::Selector;
pub use signature::{Convention, Parameter, Signature};
pub use symbol::{Global, Symbol, ThreadModel};
pub use target::{Class, Opcode, Register, Relocation, Subreg, Subtarget, Target};

/// What generated code and isel's own crates call. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::build::trial::{Step, Trial, try_expansion};
    pub use crate::dag::NodeId;
    pub use crate::expansion::{Expansion, Results, constant_of};
    pub use crate::guard::hook::{Argument, BuildHook, Hook, IntoImmediate, in_steps};
    pub use crate::inspect::{Inspector, NodeView};
    pub use crate::legalize::shared;
    pub use crate::machine::cleanup::LanePass;
    pub use crate::select::replay::Question;
    pub use crate::select::{Emitter, Matcher, NO_RULE, Preparer};
    pub use crate::target::convention::*;
    pub use crate::target::device::{Device, LlcPasses, Overruling};
    pub use crate::target::launch;
    pub use crate::target::records;
    pub use crate::target::runtime::{LibraryFunction, Runtime, Spelling};
    pub use crate::target::tables::*;
    pub use isel_ops::convention::{Duty, Switches};
    pub use isel_ops::device;
    pub use isel_ops::platform::{Entry, Platform, Stance, Topic, stance};
    pub use isel_ops::signature::{self, Attributes, Effect, Kind, Relation, Slot};
    pub use isel_ops::wave::WaveRole;
    pub use paste::paste;
}
