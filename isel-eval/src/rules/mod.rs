//! Checks that each rule's result refines its pattern.
//!
//! A rule has cases (`case`): its types, conditions and so on, and the constants that its Rust code
//! reads (`hooks`, `facts`). One evaluation of a case (`evaluate`, `trace`) serves both the test,
//! which gives it numbers, and the prover, which gives it unknowns. For the prover, constants can be
//! unknown too, if the Rust can be read (`reading`, `symbolic`).

mod built;
pub(crate) mod case;
pub(crate) mod counterexample;
pub(crate) mod evaluate;
pub(crate) mod facts;
pub(crate) mod hooks;
pub(crate) mod ledger;
pub(crate) mod logic;
mod memory;
mod reading;
mod report;
pub(crate) mod symbolic;
pub(crate) mod test;
mod trace;
pub(crate) mod values;

pub use report::{Finding, Report, RuleKind, Verdict};

use case::Subject;
use isel_core::Target;
use rayon::prelude::*;

/// Tests every rule of a target, and the shared expansions that it uses. It needs no outside tool.
///
/// ```ignore
/// #[test]
/// fn rules() {
///     isel_eval::test_rules(&MY_TARGET);
/// }
/// ```
///
/// # Panics
///
/// If a rule is wrong, or if no input was found for one that is not opaque. The message has the
/// file, the line and a counterexample for each.
#[track_caller]
pub fn test_rules(target: &'static Target) {
    let report = try_rules(target);
    let failures: String = report.failures().map(|finding| format!("{finding}\n")).collect();
    assert!(failures.is_empty(), "\n{failures}{report}");
    println!("{report}");
}

/// Like [`test_rules`], but it gives the findings and does not judge them.
pub fn try_rules(target: &'static Target) -> Report {
    let subjects = Subject::all(target).into_par_iter().with_max_len(1);
    Report::new(subjects.map(|subject| Finding::new(subject, test::test(subject))).collect())
}
