//! Compiles functions into this process, on x86-64 and AArch64 Linux.
//!
//! ```
//! use isel_jit::{Compiler, Error, Jit, Op, Signature, Type};
//!
//! # if !cfg!(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))) {
//! #     assert!(Jit::new().is_err());
//! #     return Ok(());
//! # }
//! let (jit, mut compiler) = (Jit::new()?, Compiler::new());
//! let mut module = jit.module();
//! let mut b = compiler.builder(module.subtarget(), &Signature::new(&[Type::I64; 2], &[Type::I64]));
//! let operands = [b.parameters()[0], b.parameters()[1]];
//! let result = b.op(Op::ADD, &operands);
//! b.ret(&[result]);
//! b.finish()?;
//! let sum = module.symbol("sum");
//! module.define(sum, compiler.compile_built(&Default::default())?)?;
//!
//! // SAFETY: the module has no constructors, and `sum` has this signature.
//! let loaded = unsafe { jit.load(&module)? };
//! let sum: extern "C" fn(i64, i64) -> i64 = unsafe { loaded.function(sum)? };
//! assert_eq!(sum(40, 2), 42);
//! # Ok::<(), Error>(())
//! ```
//!
//! It also names what a front end needs of `isel-core` and `isel-codegen`.

#![warn(missing_docs)]

// Each module uses only those after it.
mod program;

mod jit;

mod loaded;

mod names;

mod mapped;

mod perf;

#[cfg_attr(
    all(
        target_os = "linux",
        target_pointer_width = "64",
        target_endian = "little",
        any(target_arch = "x86_64", target_arch = "aarch64")
    ),
    path = "linux/mod.rs"
)]
mod system;

mod host;

pub use isel_codegen::{
    Code, Compiler, Constructor, Data, Declaration, Definition, FramePointer, FunctionOptions,
    Linkage, Module, ObjectOptions, Pointer, SymbolId, Visibility,
};
pub use isel_core::{
    Access, Block, Builder, Case, Clause, Cond, Error, ErrorKind, Flags, Global, Op, Ordering,
    Parameter, Signature, StackSlot, Subtarget, Type, Value, Variable,
};
pub use jit::{Jit, JitOptions};
pub use loaded::Loaded;

/// What the `isel` command calls. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::program::{features_for_ir, run};
}
