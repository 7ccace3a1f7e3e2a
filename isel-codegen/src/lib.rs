//! The back half of the isel compiler back end: from selected functions to an ELF object.
//!
//! It names no target. A [`Compiler`] allocates registers, makes frames and lays out blocks by what
//! the target declares, and calls that target's encodings. A [`Module`] collects the results.
//!
//! ```
//! use isel_codegen::{Compiler, Module};
//! use isel_core::{Error, Op, Signature, Subtarget, Target, Type};
//!
//! fn object_with_sum(target: &'static Target) -> Result<Vec<u8>, Error> {
//!     let (mut module, mut compiler) = (Module::new(Subtarget::new(target)), Compiler::new());
//!     let signature = Signature::new(&[Type::I32; 2], &[Type::I32]);
//!     let mut builder = compiler.builder(module.subtarget(), &signature);
//!     let operands = [builder.parameters()[0], builder.parameters()[1]];
//!     let sum = builder.op(Op::ADD, &operands);
//!     builder.ret(&[sum]);
//!     builder.finish()?;
//!
//!     let symbol = module.symbol("sum");
//!     module.define(symbol, compiler.compile_built(&Default::default())?)?;
//!     module.object(&Default::default())
//! }
//! ```

#![warn(missing_docs)]

// Each module uses only those after it.
mod object;

mod listing;

mod module;

mod compiler;

mod emit;

mod handlers;
mod unwind;

#[allow(missing_docs, reason = "only `__private` shows some of it")]
mod code;

mod layout;

mod frame;

mod passes;

#[allow(missing_docs, reason = "only `__private` shows it")]
mod allocate;

mod schedule;

mod flow;
mod isa;

mod opcodes;

#[allow(missing_docs, reason = "only `__private` shows it")]
mod brief;
mod options;
#[allow(missing_docs, reason = "only `__private` shows it")]
mod registers;
mod support;

pub use code::Code;
pub use compiler::Compiler;
pub use isa::for_machine_code;
pub use module::{
    Constructor, Data, Declaration, Definition, Group, Linkage, Module, Pointer, SymbolId,
    Visibility,
};
pub use object::ObjectOptions;
pub use options::{FramePointer, FunctionOptions};

/// What the JIT needs, and the benchmarks to put another allocator in the place of this one. It may
/// change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::allocate::{Allocation, Allocator, Input, Step};
    pub use crate::brief::{Brief, Marks};
    pub use crate::code::{FramePlace, Holding, Stay, Stretch, Trace};
    pub use crate::module::{DebugGoal, DebugReference, DebugSection};
    pub use crate::object::image::{Defined, Image, Stub};
    pub use crate::options::{Origin, Pass};
    pub use crate::registers::{Cells, call_bit, each_cell};
}
