//! What testing or proving a target's rules finds.

use super::case::Subject;
use crate::interpreter::Stop;
use isel_ops::describe::{Action, Origin};
use std::fmt;

/// What is known of a rule after it was checked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It is right on every input that was tried.
    Tested,
    /// It is right for all inputs.
    Proved,
    /// It is right for all values, with a sample of the constants that its guard accepts.
    Sampled,
    /// The solver gave no answer in time. It is right on every input that was tried.
    TimedOut,
    /// At least some of its cases have no meaning to check, for this reason.
    Opaque(String),
    /// No input was found that it matches and its guard accepts.
    Unexercised,
    /// It fails on this counterexample, which has several lines.
    Wrong(String),
}

impl Verdict {
    /// Whether the rule is wrong, or could not be checked although it is not opaque.
    pub fn is_failure(&self) -> bool {
        matches!(self, Verdict::Wrong(_) | Verdict::Unexercised)
    }

    /// A few words for it, without the reason or the counterexample.
    pub fn label(&self) -> &'static str {
        match self {
            Verdict::Tested => "tested",
            Verdict::Proved => "proved",
            Verdict::Sampled => "proved for sampled constants",
            Verdict::TimedOut => "timed out",
            Verdict::Opaque(_) => "opaque",
            Verdict::Unexercised => "not exercised",
            Verdict::Wrong(_) => "wrong",
        }
    }

    pub(crate) fn of_stop(stop: Stop) -> Verdict {
        match stop {
            Stop::Opaque(reason) => Verdict::Opaque(reason),
            Stop::Fault(fault) => Verdict::Wrong(fault),
        }
    }
}

/// Where a rule comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RuleKind {
    /// A `rule`, an `expand` or a `combine` of the target.
    Written,
    /// It only restates the meaning of an instruction.
    Restated,
    /// An expansion that every target gets.
    Shared,
    /// A combine that every target gets.
    Combine,
}

/// The verdict on one alternative of one instance of a rule.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// As in `shift[W,i32]#2`: the written name, the instance and the alternative.
    pub name: String,
    /// The file in which it is written.
    pub file: &'static str,
    /// The line of its name.
    pub line: usize,
    /// Where it comes from.
    pub kind: RuleKind,
    /// Whether any of its values is always a float.
    pub has_floats: bool,
    /// What was found.
    pub verdict: Verdict,
}

impl Finding {
    pub(crate) fn new(subject: Subject, verdict: Verdict) -> Finding {
        let (rule, types) = (subject.rule, &subject.rule.body.types);
        Finding {
            name: rule.name.clone(),
            file: &subject.description().files[rule.place.set],
            line: rule.place.line,
            kind: match rule.origin {
                Origin::Written | Origin::Approximate => RuleKind::Written,
                Origin::Meaning => RuleKind::Restated,
                Origin::Shared if rule.action == Action::Combine => RuleKind::Combine,
                Origin::Shared | Origin::AnyWidth => RuleKind::Shared,
            },
            has_floats: types.iter().any(|types| types.iter().all(|ty| ty.lane().is_float())),
            verdict,
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}: {}: {}", self.file, self.line, self.name, self.verdict.label())?;
        match &self.verdict {
            Verdict::Opaque(reason) => write!(f, ": {reason}"),
            Verdict::Unexercised => write!(f, ": no input was found that its guard accepts"),
            Verdict::Wrong(example) => {
                example.lines().try_for_each(|line| write!(f, "\n    {line}"))
            }
            _ => Ok(()),
        }
    }
}

/// The findings on a target's rules, in the order of their source. It displays as one line of totals.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// One for each rule.
    pub findings: Vec<Finding>,
}

impl Report {
    /// It leaves out the shared expansions that the builder never chooses: on each CPU, one of the
    /// target's own rules takes their input. Likewise the shared combines that none of its types suits.
    pub(crate) fn new(mut findings: Vec<Finding>) -> Report {
        findings.retain(|it| {
            !matches!(it.kind, RuleKind::Shared | RuleKind::Combine)
                || it.verdict != Verdict::Unexercised
        });
        Report { findings }
    }

    /// The rules that are wrong or were not exercised.
    pub fn failures(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.verdict.is_failure())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        use Verdict::*;
        let (restated, others): (Vec<&Finding>, Vec<&Finding>) =
            self.findings.iter().partition(|finding| {
                finding.kind == RuleKind::Restated && matches!(finding.verdict, Proved | Tested)
            });
        let total = self.findings.len();
        write!(f, "{total} {}: ", if total == 1 { "rule" } else { "rules" })?;
        if !restated.is_empty() {
            write!(f, "{} only restating a meaning, ", restated.len())?;
        }
        let count = |verdict: &Verdict| {
            others.iter().filter(|finding| finding.verdict.label() == verdict.label()).count()
        };
        for verdict in [Tested, Proved, Sampled, TimedOut, Opaque(String::new()), Unexercised] {
            if count(&verdict) > 0 {
                write!(f, "{} {}, ", count(&verdict), verdict.label())?;
            }
        }
        write!(f, "{} wrong", count(&Wrong(String::new())))
    }
}
