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

// Each module uses only those after it; `tests/rooms.rs` holds them to that.
mod spelling;

mod select;

mod builder;

mod calls;

mod rewrite;

mod legalize;

mod rules;

mod graph;

pub mod machine;

mod cfg;

pub mod encode;

mod target;

pub mod guard;

pub mod conditions;
mod error;
mod settings;
mod symbol;

pub use builder::Builder;
pub use calls::{Assigner, Form, PassedValue, ValueKind};
pub use cfg::Block;
pub use error::{Error, ErrorKind};
pub use graph::variables::Variable;
pub use graph::{Access, Dag, Value};
pub use isel_ops::{Cond, Const, Flags, Op, Ordering, Type};
pub use legalize::Case;
pub use machine::StackSlot;
pub use machine::exceptions::Clause;
pub use select::Selector;
pub use symbol::{Global, Symbol, ThreadModel};
pub use target::{
    Class, Convention, Opcode, Parameter, Register, RegisterUnit, Relocation, Signature, Subreg,
    Subtarget, Target,
};

/// What generated code and isel's own crates call. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::builder::trial::{Step, Trial, try_expansion};
    pub use crate::builder::{BuildHook, Compiled, ExpandFn, Expansion, constant_of, shared};
    pub use crate::calls::{CallHooks, CallLowering, ConventionHooks, DeviceHooks, Lowering};
    pub use crate::cfg::Cfg;
    pub use crate::encode::tables::*;
    pub use crate::graph::inspect::{Inspector, NodeView};
    pub use crate::graph::{NodeId, Results};
    pub use crate::guard::hook::{Argument, Hook, IntoImmediate, in_steps};
    pub use crate::machine::NO_RULE;
    pub use crate::machine::cleanup::LanePass;
    pub use crate::rules::{
        Emitter, MatchFn, Matcher, Preparer, Question, RuleCode, RuleTables, Rules,
    };
    pub use crate::target::convention::*;
    pub use crate::target::device::{Device, LlcPasses, Overruling};
    pub use crate::target::launch;
    pub use crate::target::llc::*;
    pub use crate::target::records;
    pub use crate::target::runtime::{LibraryFunction, Runtime};
    pub use crate::target::tables::*;
    pub use isel_ops::Features;
    pub use isel_ops::convention::{Duty, Switches};
    pub use isel_ops::describe::Steps;
    pub use isel_ops::device;
    pub use isel_ops::instruction::{InstructionKind, Writing};
    pub use isel_ops::jump_table::{JumpTables, TableEntry};
    pub use isel_ops::native::{BitField, FixupInfo, Formula, Step as FrameStep};
    pub use isel_ops::platform::{Entry, Platform, Stance, Topic, stance};
    pub use isel_ops::signature::{self, Attributes, Effect, Kind, Relation, Slot};
    pub use isel_ops::spelling::Spelling;
    pub use isel_ops::wave::WaveRole;
    pub use paste::paste;
}
