//! What isel's pattern compiler and its core both know: value types, the generic operations,
//! their attributes, the shared expansions and the names of library calls.
//!
//! Most users reach these items through `isel-core`, which re-exports them.
//!
//! ```
//! use isel_ops::{Const, Type};
//!
//! assert_eq!(Type::I32.vector(4).map(Type::bits), Some(128));
//! assert!(Const::new(0xff, 32).is_low_mask());
//! ```

mod attributes;
mod constant;
mod features;
mod op;
mod role;
mod settings;
mod types;

#[doc(hidden)]
pub mod convention;
#[doc(hidden)]
pub mod describe;
#[doc(hidden)]
pub mod device;
pub mod formula;
#[doc(hidden)]
pub mod instruction;
#[doc(hidden)]
pub mod jump_table;
#[doc(hidden)]
pub mod library;
#[doc(hidden)]
pub mod meaning;
#[doc(hidden)]
pub mod native;
#[doc(hidden)]
pub mod platform;
#[doc(hidden)]
pub mod signature;
#[doc(hidden)]
pub mod spelling;
#[doc(hidden)]
pub mod wave;

pub use attributes::{Cond, Flags, Ordering};
pub use constant::Const;
#[doc(hidden)]
pub use features::Features;
pub use op::Op;
pub use role::Role;
pub use types::Type;

/// The fragments and expansions that every target gets, in the pattern language.
#[doc(hidden)]
pub const SHARED_PATTERNS: &str = include_str!("shared.isel");

/// The combines that every target gets, in the pattern language.
pub const SHARED_COMBINES: &str = include_str!("combines.isel");
