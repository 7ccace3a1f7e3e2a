//! What isel does with the meanings of instructions: it runs selected code, tests every rule and
//! proves them. It knows no target.

mod interpreter;
mod numbers;
mod prove;
mod rules;
mod run;

pub use prove::{ProveError, Prover};
pub use rules::{Finding, Report, RuleKind, Verdict, test_rules, try_rules};
pub use run::{Address, Argument, Definition, Launch, Program, RunError};

/// What isel's own tests call. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::interpreter::{Effect, Host, Interpreter, Stop, Values};
    pub use crate::numbers::{Bits, Numbers};
}
