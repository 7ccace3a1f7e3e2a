//! What isel does with the meanings of instructions: it runs selected code, tests every rule and
//! proves them. It knows no target.
//!
//! ```
//! /// What a target's tests call.
//! fn check(target: &'static isel_core::Target) {
//!     isel_eval::test_rules(target);
//!     isel_eval::test_operations(target, &[]);
//! }
//! ```

mod forms;
mod interpreter;
mod numbers;
mod prove;
mod rules;
mod run;

pub use forms::{test_operations, try_operations};
pub use prove::{ProveError, Prover};
pub use rules::{Finding, Report, RuleKind, Verdict, test_rules, try_rules};
pub use run::{Address, Argument, Definition, Launch, Program, RunError};

/// What isel's own tests call. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::interpreter::{Effect, Host, Interpreter, Stop, Values};
    pub use crate::numbers::{Bits, Numbers};
}
