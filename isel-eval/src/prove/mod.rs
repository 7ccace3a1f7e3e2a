//! Proves rules with Z3.

mod bit_vectors;
mod congruence;
mod integers;
mod rule;
mod solver;
mod tables;
mod terms;
mod theory;
mod twins;

#[cfg(test)]
mod tests;

use crate::rules::case::Subject;
use crate::{Finding, Report};
use isel_core::Target;
use solver::{Limit, Solver};
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

/// Why rules could not be proved. A wrong rule is no error, but a [`Finding`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProveError {
    /// There is no `z3` on the `PATH`.
    #[error(
        "proofs need the Z3 solver, but `z3` is not on the PATH; install it with `apt install z3` \
         or `brew install z3`"
    )]
    NoSolver,
    /// Z3 ended, or gave an answer that makes no sense.
    #[error("z3 failed: {0}")]
    Solver(#[source] io::Error),
    /// No rule has the name that was asked for.
    #[error(
        "{target} has no rule `{name}`{}",
        .suggestion.map_or(String::new(), |similar| format!("; did you mean `{similar}`?"))
    )]
    #[non_exhaustive]
    UnknownRule {
        /// The name of the target.
        target: &'static str,
        /// The name that was asked for.
        name: String,
        /// The most similar name of a rule.
        suggestion: Option<&'static str>,
    },
}

/// Asks Z3 whether the result of each rule of a target refines its pattern.
///
/// ```no_run
/// # fn prove(target: &'static isel_core::Target) -> Result<(), isel_eval::ProveError> {
/// let report = isel_eval::Prover::new(target).only("shift")?.run(|_| {})?;
/// assert_eq!(report.failures().count(), 0, "{report}");
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct Prover {
    target: &'static Target,
    subjects: Vec<Subject>,
    limit: Limit,
}

impl Prover {
    /// How long the solver gets for one question, unless [`Prover::timeout`] says otherwise.
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

    /// A prover for all rules of a target, and the shared expansions that it uses.
    pub fn new(target: &'static Target) -> Prover {
        Prover { target, subjects: Subject::all(target), limit: Limit::Time(Self::DEFAULT_TIMEOUT) }
    }

    /// Keeps only the rules of this name. A name as it is written stands for all its instances and
    /// alternatives, and that of an instance for all its alternatives.
    pub fn only(mut self, name: &str) -> Result<Prover, ProveError> {
        let names = self.subjects.iter().flat_map(|subject| names_of(*subject));
        let scored = names.map(|known| (strsim::jaro_winkler(name, known), known));
        let best = scored.filter(|scored| scored.0 > 0.8).max_by(|a, b| a.0.total_cmp(&b.0));
        self.subjects.retain(|subject| names_of(*subject).contains(&name));
        if self.subjects.is_empty() {
            let (target, suggestion) = (self.target.name(), best.map(|best| best.1));
            return Err(ProveError::UnknownRule { target, name: name.to_owned(), suggestion });
        }
        Ok(self)
    }

    /// Sets how long the solver gets for one question. A rule may need several.
    pub fn timeout(self, timeout: Duration) -> Prover {
        Prover { limit: Limit::Time(timeout), ..self }
    }

    /// Limits one question by Z3's count of its steps, in place of the time. With the same Z3, the
    /// verdicts are then the same on any computer, however busy.
    pub fn resource_limit(self, steps: u32) -> Prover {
        Prover { limit: Limit::Resources(steps.max(1)), ..self }
    }

    /// The number of rules that it is to prove.
    pub fn rule_count(&self) -> usize {
        self.subjects.len()
    }

    /// Proves the rules with one solver for each core, and calls `progress` as each is done.
    pub fn run(&self, progress: impl Fn(&Finding) + Sync) -> Result<Report, ProveError> {
        let next = AtomicUsize::new(0);
        let work = || -> io::Result<Vec<(usize, Finding)>> {
            let (mut solver, mut findings) = (Solver::start(self.limit)?, Vec::new());
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(&subject) = self.subjects.get(index) else { return Ok(findings) };
                let finding = Finding::new(subject, rule::prove(subject, &mut solver)?);
                progress(&finding);
                findings.push((index, finding));
            }
        };
        let shares: io::Result<Vec<_>> = rayon::broadcast(|_| work()).into_iter().collect();
        let mut findings = shares
            .map_err(|error| match error.kind() {
                io::ErrorKind::NotFound => ProveError::NoSolver,
                _ => ProveError::Solver(error),
            })?
            .concat();
        findings.sort_by_key(|finding| finding.0);
        Ok(Report::new(findings.into_iter().map(|finding| finding.1).collect()))
    }
}

/// The name of a rule as it is written, with its instance, and with its alternative.
fn names_of(subject: Subject) -> [&'static str; 3] {
    let name = subject.rule.name.as_str();
    let before = |marks: &[char]| name.split(marks).next().unwrap_or(name);
    [before(&['[', '#']), before(&['#']), name]
}
